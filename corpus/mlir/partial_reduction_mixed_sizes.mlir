// shapefuzz-case: 1
// about: The merge mixes a static and a dynamic size
// listed: invalid-ir
// where: `structured.tile_reduction_using_for`, `tile_reduction_using_forall`
// origin: 31a67d05fefd
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_reduction_using_for
// culprit: transform.structured.tile_reduction_using_forall
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xf32=[0]
// input: 1xf32=0

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<?x1xf32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<?x1xf32>) outs(%arg1 : tensor<1xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.addf %out, %in : f32
    linalg.yield %1 : f32
  } -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
