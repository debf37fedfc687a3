// shapefuzz-case: 1
// about: The same for a write of one dim less
// same-cause: lower_rank_write_not_copied.mlir
// origin: be46eec1397e
// target: transforms
// passes: builtin.module(one-shot-bufferize)
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: wrong-result in one-shot-bufferize
// input: 1xi32=0
// input: 1x2xi32=[0 0]

func.func @main(%arg0: vector<1xi32>, %arg1: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %arg0, %arg1[%c0, %c0] {in_bounds = [true]} : vector<1xi32>, tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}
