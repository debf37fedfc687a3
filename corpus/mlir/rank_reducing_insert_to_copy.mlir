// shapefuzz-case: 1
// about: A rank-reducing insert becomes a copy between two ranks
// listed: invalid-ir
// where: `structured.insert_slice_to_copy`
// origin: 33d5ce2064a4
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.insert_slice_to_copy
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xi32=0
// input: 1x1xi32=[0]

func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0, 0] [1, 1] [1, 1] {target0} : tensor<1xi32> into tensor<1x1xi32>
  return %inserted_slice : tensor<1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.insert_slice_to_copy %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
