// shapefuzz-case: 1
// about: A write with a mask operand is taken to overwrite the whole tensor
// listed: wrong-read
// where: `one-shot-bufferize`
// needs: [<x]i1>
// origin: 911e5f32258c
// target: transforms
// passes: builtin.module(one-shot-bufferize)
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: wrong-result in one-shot-bufferize
// input: 1xi32=0
// input: 1xi32=0
// input: 1xi1=0

func.func @main(%arg0: tensor<1xi32>, %arg1: vector<1xi32>, %arg2: vector<1xi1>) -> tensor<1xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %arg1, %arg0[%c0], %arg2 : vector<1xi32>, tensor<1xi32>
  return %0 : tensor<1xi32>
}
