// shapefuzz-case: 1
// about: A pad of dynamic type whose size is a constant
// listed: crash
// where: `iree-dispatch-creation-tensor-pad-to-tensor-insert-slice`
// origin: 50aca374167a
// target: iree
// passes: builtin.module(func.func(iree-dispatch-creation-tensor-pad-to-tensor-insert-slice))
// culprit: pattern iree_compiler::DispatchCreation::TensorPadOpConversion
// expect: IREE 3.14.0: crash in iree-dispatch-creation-tensor-pad-to-tensor-insert-slice
// input: 1xf32=-6
// input: f32=-4

func.func @main(%arg0: tensor<1xf32>, %arg1: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %arg0 low[%c0] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : f32
  } : tensor<1xf32> to tensor<?xf32>
  return %padded : tensor<?xf32>
}
