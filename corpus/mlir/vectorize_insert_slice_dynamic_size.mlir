// shapefuzz-case: 1
// about: A dim of an `insert_slice` that is dynamic in source and destination becomes a vector dim of negative size, which verifies but does not parse
// listed: invalid-ir
// where: `structured.vectorize_children_and_apply_patterns`
// needs: insert_slice.*\?
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern VectorizationPattern
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x2xf32=[1 2]
// input: 1x1x1x2xf32=[[[3 4]]]
// input: index=2
// input: f32=0

func.func @main(%a: tensor<1x?xf32>, %b: tensor<1x1x1x?xf32>, %n: index, %p: f32) -> tensor<1x1x1x?xf32> {
  %f = linalg.fill ins(%p : f32) outs(%b : tensor<1x1x1x?xf32>) -> tensor<1x1x1x?xf32>
  %0 = tensor.insert_slice %a into %f[0, 0, 0, 0] [1, 1, 1, %n] [1, 1, 1, 1] : tensor<1x?xf32> into tensor<1x1x1x?xf32>
  return %0 : tensor<1x1x1x?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
