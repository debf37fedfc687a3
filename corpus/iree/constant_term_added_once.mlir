// shapefuzz-case: 1
// about: A sum of a filled tensor adds the constant once, and not in each step
// listed: wrong-cpu
// where: `iree-codegen-generic-vectorization`, also under `iree-consteval-jit-globals`
// upstream: vectorize_invariant_term_added_once.mlir
// target: iree
// chip: cpu
// iree-flag: --iree-opt-const-eval=false
// depth: module
// culprit: iree-codegen-generic-vectorization
// needs: linalg\.fill|tensor\.splat|arith\.constant dense
// expect: IREE 3.14.0: wrong-result in iree-codegen-generic-vectorization

func.func @main() -> tensor<12xi32> {
  %c0 = arith.constant 0 : i32
  %c3 = arith.constant 3 : i32
  %big = tensor.empty() : tensor<12x2xi32>
  %threes = linalg.fill ins(%c3 : i32) outs(%big : tensor<12x2xi32>) -> tensor<12x2xi32>
  %empty = tensor.empty() : tensor<12xi32>
  %init = linalg.fill ins(%c0 : i32) outs(%empty : tensor<12xi32>) -> tensor<12xi32>
  %0 = linalg.reduce { arith.addi } ins(%threes : tensor<12x2xi32>) outs(%init : tensor<12xi32>) dimensions = [1]
  return %0 : tensor<12xi32>
}
