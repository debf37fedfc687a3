// shapefuzz-case: 1
// about: OpWithOffsetSizesAndStridesConstantArgumentFolder<memref::SubViewOp, SubViewReturnTypeCanonicalizer, SubViewCanonicalizer> in canonicalize leaves invalid IR on linalg.generic and memref.subview with a reduction: 'linalg.generic' op expected operand #0 rank (3) to match the result rank of indexing_map ...
// same-cause: subview_dropped_dims_with_steps.mlir
// origin: 7bce37d6872c
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern OpWithOffsetSizesAndStridesConstantArgumentFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 2x1x2xf32=[[0 0]][[0 0]]
// input: 1xf32=0
// input: index=1

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
func.func @main(%arg0: memref<2x1x2xf32>, %arg1: memref<1xf32, strided<[1], offset: ?>>, %arg2: index) {
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg0[1, %c0, 0] [1, 1, 1] [1, %arg2, 1] : memref<2x1x2xf32> to memref<1x1xf32, strided<[?, 1], offset: ?>>
  linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "parallel"]} ins(%subview : memref<1x1xf32, strided<[?, 1], offset: ?>>) outs(%arg1 : memref<1xf32, strided<[1], offset: ?>>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}
