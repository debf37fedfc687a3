// shapefuzz-case: 1
// about: Constant padding becomes static, and the pad's type stays dynamic
// listed: invalid-ir
// where: `linalg-fold-unit-extent-dims`, `DropPadUnitDims`
// origin: 6138858cc6f5
// target: transforms
// passes: builtin.module(linalg-fold-unit-extent-dims)
// culprit: pattern DropPadUnitDims
// expect: MLIR 22.1.8: invalid-ir in linalg-fold-unit-extent-dims
// input: 1x1xi32=[0]
// input: i32=0

func.func @main(%arg0: tensor<1x1xi32>, %arg1: i32) -> tensor<?x1xi32> {
  %c1 = arith.constant 1 : index
  %padded = tensor.pad %arg0 low[%c1, 0] high[0, 0] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %arg1 : i32
  } : tensor<1x1xi32> to tensor<?x1xi32>
  return %padded : tensor<?x1xi32>
}
