// shapefuzz-case: 1
// about: A 0-D write into a larger tensor is taken to overwrite all of it
// listed: wrong-read
// where: `one-shot-bufferize`
// needs: transfer_write.* : vector<[a-z].*, tensor<[0-9?]
// origin: 075310e1a899
// target: transforms
// passes: builtin.module(one-shot-bufferize)
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: wrong-result in one-shot-bufferize
// input: i32=0
// input: 2xi32=0 0

func.func @main(%arg0: vector<i32>, %arg1: tensor<2xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %arg0, %arg1[%c0] : vector<i32>, tensor<2xi32>
  return %0 : tensor<2xi32>
}
