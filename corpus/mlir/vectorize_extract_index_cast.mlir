// shapefuzz-case: 1
// about: The index vector of a `tensor.extract` is cast to the length of the last dim, although a masked dim is longer than 1
// listed: invalid-ir
// where: `structured.vectorize`
// origin: 7d17fe9eadee
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// culprit: pattern VectorizationPattern
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=0
// input: 1x1x1xf32=[[0]]

#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1x1x1xf32>) -> tensor<1x1x1xf32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel"]} outs(%arg1 : tensor<1x1x1xf32>) attrs =  {target0} {
  ^bb0(%out: f32):
    %1 = linalg.index 0 : index
    %extracted = tensor.extract %arg0[%1] : tensor<1xf32>
    linalg.yield %extracted : f32
  } -> tensor<1x1x1xf32>
  return %0 : tensor<1x1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [1, 2, 1] : !transform.any_op
    transform.yield
  }
}
