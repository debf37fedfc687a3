// shapefuzz-case: 1
// about: A callee that only casts its argument to a static size gives its caller a buffer of dynamic size
// listed: invalid-ir
// where: `one-shot-bufferize`
// origin: 5ebe51d64abb
// target: transforms
// passes: builtin.module(one-shot-bufferize{bufferize-function-boundaries=true})
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: invalid-ir in one-shot-bufferize
// input: 1xi32=0
// input: 1xi32=0

func.func @callee(%arg0: tensor<?xi32>) -> tensor<1xi32> {
  %cast = tensor.cast %arg0 : tensor<?xi32> to tensor<1xi32>
  return %cast : tensor<1xi32>
}
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<?xi32>) -> tensor<1xi32> {
  %0 = call @callee(%arg1) : (tensor<?xi32>) -> tensor<1xi32>
  %reduced = linalg.reduce ins(%arg0 : tensor<1xi32>) outs(%0 : tensor<1xi32>) dimensions = []
    (%in: i32, %init: i32) {
      linalg.yield %init : i32
    }
  return %reduced : tensor<1xi32>
}
