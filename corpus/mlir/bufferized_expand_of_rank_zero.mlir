// shapefuzz-case: 1
// about: An `expand_shape` from rank 0 to a dynamic size verifies on tensors, but not on memrefs
// listed: invalid-ir
// where: `one-shot-bufferize`
// origin: ba72b8f4894a
// target: transforms
// passes: builtin.module(one-shot-bufferize)
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: invalid-ir in one-shot-bufferize
// input: i32=-12
// input: index=1

func.func @main(%arg0: tensor<i32>, %arg1: index) -> tensor<?xi32> {
  %expanded = tensor.expand_shape %arg0 [] output_shape [%arg1] : tensor<i32> into tensor<?xi32>
  return %expanded : tensor<?xi32>
}
