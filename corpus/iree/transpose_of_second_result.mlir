// shapefuzz-case: 1
// about: Fusing a transpose into a generic with two results keeps one init and both yields
// listed: invalid-ir
// where: `iree-global-opt-propagate-linalg-transpose`
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::GlobalOptimization::FuseTransposeWithProducerLinalgOp
// expect: IREE 3.14.0: invalid-ir in iree-global-opt-propagate-linalg-transpose
// input: 2x3xi32=1

func.func @main(%a: tensor<2x3xi32>) -> (tensor<2x3xi32>, tensor<3x2xi32>) {
  %empty = tensor.empty() : tensor<2x3xi32>
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<2x3xi32>) outs(%empty, %empty : tensor<2x3xi32>, tensor<2x3xi32>) {
  ^bb0(%in: i32, %out0: i32, %out1: i32):
    %2 = arith.addi %in, %in : i32
    %3 = arith.muli %in, %in : i32
    linalg.yield %2, %3 : i32, i32
  } -> (tensor<2x3xi32>, tensor<2x3xi32>)
  %turned = tensor.empty() : tensor<3x2xi32>
  %1 = linalg.transpose ins(%0#1 : tensor<2x3xi32>) outs(%turned : tensor<3x2xi32>) permutation = [1, 0]
  return %0#0, %1 : tensor<2x3xi32>, tensor<3x2xi32>
}
