// shapefuzz-case: 1
// about: OpWithOffsetSizesAndStridesConstantArgumentFolder in canonicalize leaves invalid IR on memref.copy and memref.subview with a dynamic shape: 'memref.copy' op requires the same shape for all operands
// same-cause: subview_dropped_dims_with_steps.mlir
// origin: aae61140c993
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern OpWithOffsetSizesAndStridesConstantArgumentFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1x1x2x1xf32=[[[0][0]]]
// input: 1x1x2xf32=[[0 0]]

func.func @main(%arg0: memref<1x1x2x1xf32, strided<[?, ?, ?, ?], offset: ?>>, %arg1: memref<1x?x2xf32>) {
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg0[0, 0, 0, 0] [1, %c1, 2, 1] [1, 1, 1, 1] : memref<1x1x2x1xf32, strided<[?, ?, ?, ?], offset: ?>> to memref<1x?x2xf32, strided<[?, ?, ?], offset: ?>>
  memref.copy %arg1, %subview : memref<1x?x2xf32> to memref<1x?x2xf32, strided<[?, ?, ?], offset: ?>>
  return
}
