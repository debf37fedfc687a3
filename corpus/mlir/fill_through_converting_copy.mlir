// shapefuzz-case: 1
// about: A fill is folded through a copy that converts the element type
// listed: invalid-ir
// where: `canonicalize`, `FoldFillWithCopy`
// origin: f20a81175e47
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern FoldFillWithCopy
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: i32=0
// input: i32=0
// input: f32=0

func.func @main(%arg0: tensor<i32>, %arg1: i32, %arg2: tensor<f32>) -> tensor<f32> {
  %0 = linalg.fill ins(%arg1 : i32) outs(%arg0 : tensor<i32>) -> tensor<i32>
  %1 = linalg.copy ins(%0 : tensor<i32>) outs(%arg2 : tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
