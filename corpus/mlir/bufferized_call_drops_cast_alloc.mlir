// shapefuzz-case: 1
// about: The copy of such a result is allocated with a size too many
// same-cause: bufferized_call_drops_cast.mlir
// origin: 0c162e390096
// target: transforms
// passes: builtin.module(one-shot-bufferize{bufferize-function-boundaries=true})
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: invalid-ir in one-shot-bufferize
// input: 1xi32=0
// input: i32=0
// input: i32=0
// input: index=0
// input: index=0

func.func @callee(%arg0: tensor<i32>, %arg1: index, %arg2: tensor<?xi32>) -> (tensor<i32>, tensor<1xi32>) {
  %cast = tensor.cast %arg2 : tensor<?xi32> to tensor<1xi32>
  return %arg0, %cast : tensor<i32>, tensor<1xi32>
}
func.func @main(%arg0: tensor<?xi32>, %arg1: vector<i32>, %arg2: tensor<i32>, %arg3: index, %arg4: index) -> (tensor<1xi32>, tensor<?xi32>) {
  %0:2 = call @callee(%arg2, %arg3, %arg0) : (tensor<i32>, index, tensor<?xi32>) -> (tensor<i32>, tensor<1xi32>)
  %1 = vector.transfer_write %arg1, %arg0[%arg4] : vector<i32>, tensor<?xi32>
  return %0#1, %1 : tensor<1xi32>, tensor<?xi32>
}
