#map = affine_map<(d0) -> (-d0 + 5, 2)>
#map1 = affine_map<(d0)[s0] -> (-d0 + s0, 2)>
#map2 = affine_map<(d0) -> (d0)>
module {
  func.func @main(%arg0: memref<5xi32>) -> memref<5xi32> {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<5xi32>
    scf.forall (%arg1) = (0) to (5) step (2) {
      %0 = affine.min #map(%arg1)
      %subview = memref.subview %arg0[%arg1] [%0] [1] : memref<5xi32> to memref<?xi32, strided<[1], offset: ?>>
      %subview_0 = memref.subview %alloc[%arg1] [%0] [1] : memref<5xi32> to memref<?xi32, strided<[1], offset: ?>>
      scf.forall (%arg2) = (0) to (%0) step (2) {
        %1 = affine.min #map1(%arg2)[%0]
        %subview_1 = memref.subview %subview[%arg2] [%1] [1] : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32, strided<[1], offset: ?>>
        %subview_2 = memref.subview %subview_0[%arg2] [%1] [1] : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32, strided<[1], offset: ?>>
        linalg.generic {indexing_maps = [#map2, #map2], iterator_types = ["parallel"]} ins(%subview_1 : memref<?xi32, strided<[1], offset: ?>>) outs(%subview_2 : memref<?xi32, strided<[1], offset: ?>>) {
        ^bb0(%in: i32, %out: i32):
          %2 = arith.muli %in, %in : i32
          linalg.yield %2 : i32
        }
      } {mapping = [#gpu.thread<linear_dim_0>]}
    } {mapping = [#gpu.block<linear_dim_0>]}
    return %alloc : memref<5xi32>
  }
}
