// shapefuzz-case: 1
// about: A 2-D read through `expand_shape` gets the wrong row stride
// listed: wrong-run
// where: `fold-memref-alias-ops`, `LoadOpOfExpandShapeOpFolder`
// report: https://github.com/llvm/llvm-project/pull/177016
// origin: 077775e5a4c0
// target: transforms
// passes: builtin.module(fold-memref-alias-ops)
// culprit: pattern LoadOpOfExpandShapeOpFolder
// expect: MLIR 22.1.8: wrong-result in fold-memref-alias-ops
// input: 1x2xi32=[-13 19]
// input: index=0
// input: i32=-88

func.func @main(%arg0: memref<1x2xi32>, %arg1: index, %arg2: i32) -> vector<2x1xi32> {
  %expand_shape = memref.expand_shape %arg0 [[0], [1, 2]] output_shape [1, 2, 1] : memref<1x2xi32> into memref<1x2x1xi32>
  %0 = vector.transfer_read %expand_shape[%arg1, %arg1, %arg1], %arg2 {in_bounds = [true, false]} : memref<1x2x1xi32>, vector<2x1xi32>
  return %0 : vector<2x1xi32>
}
