// shapefuzz-case: 1
// about: The loops change, and `linalg.index` still names the old ones or lacks their offset
// listed: wrong-run
// report: https://github.com/llvm/llvm-project/issues/220505
// report: https://github.com/llvm/llvm-project/pull/188261
// where: `structured.pack`, `split_reduction`, `tile_reduction_using_for`, `BubbleUpExtractSliceOpPattern`
// origin: a49845f5e858
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.pack
// culprit: transform.structured.tile_reduction_using_for
// culprit: transform.structured.tile_reduction_using_forall
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=-16 15

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<2xi32>) attrs =  {target0} {
  ^bb0(%out: i32):
    %1 = linalg.index 0 : index
    %2 = arith.index_cast %1 : index to i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.pack %0 packed_sizes = [2] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
