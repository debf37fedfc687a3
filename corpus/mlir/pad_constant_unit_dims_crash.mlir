// shapefuzz-case: 1
// about: DropPadUnitDims in linalg-fold-unit-extent-dims crashes on tensor.pad with a dynamic shape
// same-cause: pad_constant_used_after_erase.mlir
// origin: c0fad785cdaf
// target: transforms
// passes: builtin.module(linalg-fold-unit-extent-dims)
// culprit: pattern DropPadUnitDims
// expect: MLIR 22.1.8: crash in linalg-fold-unit-extent-dims
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<1x?xf32>) -> tensor<1x1xf32> {
  %padded = tensor.pad %arg0 low[0, 0] high[0, 0] {
  ^bb0(%arg1: index, %arg2: index):
    %cst = arith.constant 0.000000e+00 : f32
    tensor.yield %cst : f32
  } : tensor<1x?xf32> to tensor<1x1xf32>
  return %padded : tensor<1x1xf32>
}
