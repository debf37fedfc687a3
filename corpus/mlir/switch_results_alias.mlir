// shapefuzz-case: 1
// about: Two results of an scf.index_switch share a buffer, and one is written in place
// origin: 48966928fe40
// target: transforms
// passes: builtin.module(one-shot-bufferize{bufferize-function-boundaries=true})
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
