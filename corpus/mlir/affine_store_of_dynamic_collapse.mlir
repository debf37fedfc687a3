// shapefuzz-case: 1
// about: A store through a dynamic `collapse_shape` gets indices that are no affine dims
// listed: invalid-ir
// where: `affine-fold-memref-alias-ops`, `AffineStoreOpOfCollapseShapeOpFolder`
// needs: memref\.collapse_shape.*\?
// origin: 9acffce51e4e
// target: transforms
// passes: builtin.module(affine-fold-memref-alias-ops)
// culprit: pattern AffineStoreOpOfCollapseShapeOpFolder
// expect: MLIR 22.1.8: invalid-ir in affine-fold-memref-alias-ops
// input: 1x3xi32=[-10 6 -11]
// input: i32=1

func.func @main(%arg0: memref<1x?xi32>, %arg1: i32) {
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<1x?xi32> into memref<?xi32>
  affine.for %arg2 = 0 to 1 {
    affine.store %arg1, %collapse_shape[%arg2] : memref<?xi32>
  }
  return
}
