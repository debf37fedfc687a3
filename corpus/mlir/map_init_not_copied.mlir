// shapefuzz-case: 1
// about: The init that a `linalg.map` reads is not copied
// listed: wrong-read
// where: `one-shot-bufferize`
// report: https://github.com/llvm/llvm-project/issues/213241
// origin: 55ed8a2bba03
// target: transforms
// passes: builtin.module(one-shot-bufferize)
// culprit: one-shot-bufferize
// expect: MLIR 22.1.8: wrong-result in one-shot-bufferize
// input: i32=-15
// input: i32=-12
// input: i32=7

func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>) -> tensor<i32> {
  %mapped = linalg.map ins(%arg1, %arg0 : tensor<i32>, tensor<i32>) outs(%arg2 : tensor<i32>)
    (%in: i32, %in_0: i32, %init: i32) {
      linalg.yield %init : i32
    }
  return %mapped : tensor<i32>
}
