// shapefuzz-case: 1
// about: The init of a max or min pooling is detached and added back
// listed: wrong-cpu
// where: `iree-global-opt-detach-elementwise-from-named-ops`
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::GlobalOptimization::DetachElementwisePattern
// expect: IREE 3.14.0: wrong-result in iree-global-opt-detach-elementwise-from-named-ops
// input: 1x1x2x2xi32=1 2 3 4
// input: 1x1x1x1xi32=3

func.func @main(%image: tensor<1x1x2x2xi32>, %a: tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32> {
  %window = tensor.empty() : tensor<2x2xi32>
  %empty = tensor.empty() : tensor<1x1x1x1xi32>
  %init = linalg.transpose ins(%a : tensor<1x1x1x1xi32>) outs(%empty : tensor<1x1x1x1xi32>) permutation = [0, 1, 3, 2]
  %0 = linalg.pooling_nchw_max ins(%image, %window : tensor<1x1x2x2xi32>, tensor<2x2xi32>) outs(%init : tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xi32>
  return %0 : tensor<1x1x1x1xi32>
}
