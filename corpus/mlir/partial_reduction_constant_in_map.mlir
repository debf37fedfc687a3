// shapefuzz-case: 1
// about: A constant in the output map is read as a loop
// listed: invalid-ir
// where: `structured.tile_reduction_using_for`
// report: https://github.com/llvm/llvm-project/pull/173038
// origin: 6cd5f734228b
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_reduction_using_for
// culprit: transform.structured.tile_reduction_using_forall
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1xf32=-6
// input: 1xf32=-4

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (0)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>) -> tensor<1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg1 : tensor<1xf32>) outs(%arg0 : tensor<1xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.addf %out, %in : f32
    linalg.yield %1 : f32
  } -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fill_op, %split_op, %combining_op, %for_op = transform.structured.tile_reduction_using_for %0 by tile_sizes = [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
