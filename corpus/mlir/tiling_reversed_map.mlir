// shapefuzz-case: 1
// about: The slice under a reversed map, `-d0 + 1`, starts out of bounds
// listed: disputed
// where: tiling, fusion and `structured.split`
// report: https://github.com/llvm/llvm-project/issues/113021
// needs: -d[0-9]|- d[0-9]|\* -
// origin: 0e201399f223
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.tile_using_for
// culprit: transform.structured.tile_using_forall
// culprit: transform.structured.fuse
// culprit: transform.structured.fuse_into_containing_op
// culprit: transform.structured.split
// culprit: transform.structured.tile_reduction_using_for
// culprit: transform.structured.tile_reduction_using_forall
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=0 0
// input: 2xi32=0 0
// input: i32=0

#map = affine_map<(d0) -> (-d0 + 1)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction"]} ins(%arg0, %arg1 : tensor<2xi32>, tensor<2xi32>) outs(%arg2 : tensor<i32>) attrs =  {target0} {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
