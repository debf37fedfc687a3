// shapefuzz-case: 1
// about: The expansion of a `linearize_index` is no affine dim, but is the index of an `affine.store`
// listed: invalid-ir
// where: `affine-expand-index-ops`
// origin: f874d8a896df
// target: transforms
// passes: builtin.module(affine-expand-index-ops)
// culprit: pattern LowerLinearizeIndexOps
// expect: MLIR 22.1.8: invalid-ir in affine-expand-index-ops
// input: 1xf32=4
// input: index=0
// input: f32=7
// input: index=0

func.func @main(%arg0: memref<1xf32>, %arg1: index, %arg2: f32, %arg3: index) {
  affine.for %arg4 = 0 to 1 {
    %0 = affine.linearize_index disjoint [%arg1, %arg3, %arg4] by (1, 1, 1) : index
    affine.store %arg2, %arg0[%0] : memref<1xf32>
  }
  return
}
