// shapefuzz-case: 1
// about: transform.structured.vectorize leaves invalid IR on tensor.cast and tensor.expand_shape and tensor.pad with a dynamic shape: 'tensor.expand_shape' op expected dimension 0 of collapsed type to be dynamic since one ...
// same-cause: tiled_pad_static_type.mlir
// origin: 2bf945f01746
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.vectorize
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=0
// input: f32=0
// input: index=1

func.func @main(%arg0: tensor<1xf32>, %arg1: f32, %arg2: index) -> tensor<?xf32> {
  %cast = tensor.cast %arg0 : tensor<1xf32> to tensor<?xf32>
  %padded = tensor.pad %cast low[0] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg1 : f32
  } {target0} : tensor<?xf32> to tensor<?xf32>
  %expanded = tensor.expand_shape %padded [[0]] output_shape [%arg2] : tensor<?xf32> into tensor<?xf32>
  return %expanded : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %0 vector_sizes [1] : !transform.any_op
    transform.yield
  }
}
