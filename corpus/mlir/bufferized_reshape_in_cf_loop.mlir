// shapefuzz-case: 1
// about: A tensor that a `cf` loop carries through a reshape
// listed: crash
// where: `one-shot-bufferize`
// origin: 0066bbaaad1a
// target: transforms
// passes: builtin.module(one-shot-bufferize{bufferize-function-boundaries=true})
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: crash in one-shot-bufferize
// input: 1x1xf32=[0]
// input: index=1
// input: index=0

func.func @main(%arg0: tensor<1x1xf32>, %arg1: index, %arg2: index) -> tensor<1x1xf32> {
  cf.br ^bb1(%arg2, %arg0 : index, tensor<1x1xf32>)
^bb1(%0: index, %1: tensor<1x1xf32>):  // 2 preds: ^bb0, ^bb2
  %2 = arith.cmpi slt, %0, %arg1 : index
  cf.cond_br %2, ^bb2, ^bb3
^bb2:  // pred: ^bb1
  %collapsed = tensor.collapse_shape %1 [] : tensor<1x1xf32> into tensor<f32>
  %expanded = tensor.expand_shape %collapsed [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  cf.br ^bb1(%arg1, %expanded : index, tensor<1x1xf32>)
^bb3:  // pred: ^bb1
  return %1 : tensor<1x1xf32>
}
