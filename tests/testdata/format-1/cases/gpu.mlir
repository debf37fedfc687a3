// shapefuzz-case: 1
// about: sf-map-to-gpu gives a wrong result
// origin: 92dbc34dbdcf
// target: gpu
// chip: gfx942
// passes: builtin.module(sf-map-to-gpu)
// expect: MLIR 22.1.8 with grid-rounds-down: wrong-result in sf-map-to-gpu
// expect: MLIR 22.1.8: pass
// input: i32=-15
// input: i32=-12

#map = affine_map<() -> ()>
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
