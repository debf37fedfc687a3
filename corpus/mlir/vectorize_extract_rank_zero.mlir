// shapefuzz-case: 1
// about: A `tensor.extract` in a generic without loops becomes a gather with a scalar index
// listed: invalid-ir
// where: `structured.vectorize_children_and_apply_patterns`
// report: https://github.com/llvm/llvm-project/pull/187085
// origin: 36c309cb9e36
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern VectorizationPattern
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi32=0
// input: index=0
// input: i32=0

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%arg2 : tensor<i32>) {
  ^bb0(%out: i32):
    %extracted = tensor.extract %arg0[%arg1] : tensor<1xi32>
    linalg.yield %extracted : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
