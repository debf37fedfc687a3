// shapefuzz-case: 1
// about: SubviewFolder in expand-strided-metadata leaves invalid IR on memref.subview: expected result type with size = 2 instead of 1 in dim = 0
// same-cause: subview_wrong_dropped_dim.mlir
// origin: 959d01a97e72
// target: transforms
// passes: builtin.module(expand-strided-metadata)
// culprit: pattern SubviewFolder
// expect: MLIR 22.1.8: invalid-ir in expand-strided-metadata
// input: 1x2x1xf32=[[0][0]]

func.func @main(%arg0: memref<1x2x1xf32, strided<[?, ?, ?], offset: ?>>) -> memref<1x2xf32, strided<[?, ?], offset: ?>> {
  %subview = memref.subview %arg0[0, 0, 0] [1, 2, 1] [1, 1, 1] : memref<1x2x1xf32, strided<[?, ?, ?], offset: ?>> to memref<1x2xf32, strided<[?, ?], offset: ?>>
  return %subview : memref<1x2xf32, strided<[?, ?], offset: ?>>
}
