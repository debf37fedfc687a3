// shapefuzz-case: 1
// about: With dynamic strides, a rank-reducing subview is taken to drop another unit dim
// listed: wrong-read
// where: `SubViewOp::getDroppedDims`, in `expand-strided-metadata`, `fold-memref-alias-ops` and others
// report: https://github.com/llvm/llvm-project/pull/184334
// needs: strided<\[[^]]*\?
// origin: c49a64d39541
// target: transforms
// passes: builtin.module(expand-strided-metadata)
// culprit: pattern ExtractStridedMetadataOpSubviewFolder
// culprit: pattern LoadOpOfSubViewOpFolder
// culprit: pattern StoreOpOfSubViewOpFolder
// culprit: pattern SubViewOfSubViewFolder
// expect: MLIR 22.1.8: wrong-result in expand-strided-metadata
// input: 1x2x2x1xi32=[[[1][2]][[3][4]]]

func.func @main(%arg0: memref<1x2x2x1xi32, strided<[?, ?, ?, ?], offset: ?>>) -> memref<2x1xi32, strided<[?, ?], offset: ?>> {
  %subview = memref.subview %arg0[0, 0, 0, 0] [1, 2, 2, 1] [1, 1, 1, 1] : memref<1x2x2x1xi32, strided<[?, ?, ?, ?], offset: ?>> to memref<1x2x2xi32, strided<[?, ?, ?], offset: ?>>
  %subview_0 = memref.subview %subview[0, 0, 0] [1, 2, 1] [1, 1, 1] : memref<1x2x2xi32, strided<[?, ?, ?], offset: ?>> to memref<2x1xi32, strided<[?, ?], offset: ?>>
  return %subview_0 : memref<2x1xi32, strided<[?, ?], offset: ?>>
}
