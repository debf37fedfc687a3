#map = affine_map<() -> ()>
module {
  func.func @main(%arg0: memref<i32>, %arg1: memref<i32>) {
    scf.forall (%arg2) = (0) to (1) step (2) {
      %subview = memref.subview %arg0[] [] [] : memref<i32> to memref<i32, strided<[]>>
      linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg1 : memref<i32>) outs(%subview : memref<i32, strided<[]>>) {
      ^bb0(%in: i32, %out: i32):
        linalg.yield %in : i32
      }
    }
    return
  }
}
