// shapefuzz-case: 1
// about: A rank-reducing slice with a step above 1 on a unit dim becomes a subview of the wrong layout
// listed: invalid-ir
// where: `one-shot-bufferize`
// origin: 3165254eb037
// target: transforms
// passes: builtin.module(one-shot-bufferize)
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: invalid-ir in one-shot-bufferize
// input: 1x1xi32=[0]
// input: 1x1x1xi32=[[0]]

func.func @main(%arg0: tensor<1x1xi32>, %arg1: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0, 0, 0] [1, 1, 1] [1, 2, 1] : tensor<1x1xi32> into tensor<1x1x1xi32>
  return %inserted_slice : tensor<1x1x1xi32>
}
