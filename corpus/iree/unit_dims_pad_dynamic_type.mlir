// shapefuzz-case: 1
// about: Constant padding becomes static, and the pad's type stays dynamic
// listed: invalid-ir
// where: `iree-dispatch-creation-fold-unit-extent-dims-for-func`
// upstream: unit_dims_pad_dynamic_type.mlir
// origin: f0b4ceeb1690
// target: iree
// passes: builtin.module(func.func(iree-dispatch-creation-fold-unit-extent-dims-for-func))
// culprit: pattern DropPadUnitDims
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-fold-unit-extent-dims-for-func
// input: 1x1xi32=[0]
// input: i32=0

func.func @main(%arg0: tensor<1x1xi32>, %arg1: i32) -> tensor<1x?xi32> {
  %c1 = arith.constant 1 : index
  %padded = tensor.pad %arg0 low[0, 0] high[0, %c1] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %arg1 : i32
  } : tensor<1x1xi32> to tensor<1x?xi32>
  return %padded : tensor<1x?xi32>
}
