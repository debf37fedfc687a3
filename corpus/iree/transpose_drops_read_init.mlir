// shapefuzz-case: 1
// about: A transpose moves above an elementwise op that reads its init, and the init becomes empty
// listed: wrong-pass
// where: `iree-global-opt-propagate-linalg-transpose`, `BubbleTransposeThroughUnaryElementwiseDpsInit`
// origin: c0d0bc97891d
// target: iree
// passes: builtin.module(func.func(iree-global-opt-propagate-linalg-transpose))
// culprit: pattern iree_compiler::GlobalOptimization::BubbleTransposeThroughUnaryElementwiseDpsInit
// expect: IREE 3.14.0: wrong-result in iree-global-opt-propagate-linalg-transpose
// input: 1x1xi32=[0]
// input: 1x1xi32=[0]
// input: 1x1xi32=[0]

#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<1x1xi32>, %arg1: tensor<1x1xi32>, %arg2: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<1x1xi32>) outs(%arg0 : tensor<1x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1x1xi32>
  %transposed = linalg.transpose ins(%0 : tensor<1x1xi32>) outs(%arg2 : tensor<1x1xi32>) permutation = [1, 0]
  return %transposed : tensor<1x1xi32>
}
