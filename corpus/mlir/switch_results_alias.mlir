// shapefuzz-case: 1
// about: A result of an `scf.index_switch` shares a buffer with a tensor that is written in place
// listed: wrong-read
// where: `one-shot-bufferize`
// needs: scf\.index_switch
// origin: 48966928fe40
// target: transforms
// passes: builtin.module(one-shot-bufferize{bufferize-function-boundaries=true})
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: wrong-result in one-shot-bufferize
// input: index=0
// input: i32=0
// input: i32=1

func.func @main(%arg0: index, %arg1: tensor<i32>, %arg2: vector<i32>) -> (tensor<i32>, tensor<i32>) {
  %0:2 = scf.index_switch %arg0 -> tensor<i32>, tensor<i32>
  case 0 {
    scf.yield %arg1, %arg1 : tensor<i32>, tensor<i32>
  }
  case 1 {
    scf.yield %arg1, %arg1 : tensor<i32>, tensor<i32>
  }
  default {
    scf.yield %arg1, %arg1 : tensor<i32>, tensor<i32>
  }
  %1 = vector.transfer_write %arg2, %0#1[] : vector<i32>, tensor<i32>
  return %0#0, %1 : tensor<i32>, tensor<i32>
}
