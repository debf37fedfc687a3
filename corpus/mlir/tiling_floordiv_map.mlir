// shapefuzz-case: 1
// about: A tile loses its offset under a map with `floordiv` or `mod`
// listed: disputed
// where: tiling and fusion
// report: https://github.com/llvm/llvm-project/pull/212240
// origin: ab55e985ce54
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_forall
// culprit: transform.structured.tile_using_for
// culprit: transform.structured.fuse
// culprit: transform.structured.fuse_into_containing_op
// culprit: transform.structured.split
// culprit: transform.structured.tile_reduction_using_for
// culprit: transform.structured.tile_reduction_using_forall
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=1 2
// input: 4xi32=0 0 0 0

#map = affine_map<(d0) -> (d0 floordiv 3)>
#map1 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<4xi32>) attrs =  {target0} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_op, %forall_op = transform.structured.tile_using_forall %0 tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
