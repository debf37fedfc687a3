// shapefuzz-case: 1
// about: transform.structured.tile_using_forall leaves invalid IR on linalg.generic: 'linalg.generic' op inferred input/output operand #0 has shape's dimension #0 to be ...
// same-cause: tiling_reversed_map.mlir
// needs: -d[0-9]|- d[0-9]|\* -
// origin: 6eeb4c5b25af
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_forall
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 2xf32=0 0
// input: 2xf32=0 0

#map = affine_map<(d0) -> (-d0 + 1)>
#map1 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xf32>) outs(%arg1 : tensor<2xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
