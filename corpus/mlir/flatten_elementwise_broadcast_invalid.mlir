// shapefuzz-case: 1
// about: transform.structured.flatten_elementwise leaves invalid IR on linalg.generic with a dynamic shape: 'tensor.collapse_shape' op expected reassociation map #0 to have size equal to the ...
// same-cause: flatten_elementwise_broadcast.mlir
// origin: 22a377050b72
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xf32=[0]
// input: 1x1x1xf32=[[0]]
// input: index=0
// input: f32=0
// input: f32=0

#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<1x1x1xf32>, %arg2: index, %arg3: f32, %arg4: f32) -> tensor<?xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<1x1xf32>) outs(%arg1 : tensor<1x1x1xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %arg4 : f32
  } -> tensor<1x1x1xf32>
  %dim = tensor.dim %0, %arg2 : tensor<1x1x1xf32>
  %1 = tensor.empty(%dim) : tensor<?xf32>
  %2 = linalg.generic {indexing_maps = [#map2], iterator_types = ["parallel"]} outs(%1 : tensor<?xf32>) {
  ^bb0(%out: f32):
    linalg.yield %arg3 : f32
  } -> tensor<?xf32>
  return %2 : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
