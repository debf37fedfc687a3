// shapefuzz-case: 1
// about: A rank-reducing subview with steps above 1
// listed: crash
// where: `SubViewOp::getDroppedDims`, in `canonicalize`, `expand-strided-metadata`, `fold-memref-alias-ops` and others
// says: SubViewOp::getDroppedDims
// origin: 445f67e8b0ec
// target: transforms
// passes: builtin.module(expand-strided-metadata)
// culprit: pattern SubviewFolder
// expect: MLIR 22.1.8: crash in expand-strided-metadata
// input: 1x1x1xf32=[[0]]

func.func @main(%arg0: memref<1x1x1xf32>) -> memref<1xf32, strided<[2]>> {
  %subview = memref.subview %arg0[0, 0, 0] [1, 1, 1] [2, 2, 2] : memref<1x1x1xf32> to memref<1xf32, strided<[2]>>
  return %subview : memref<1xf32, strided<[2]>>
}
