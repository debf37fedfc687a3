// shapefuzz-case: 1
// about: A tensor that is an input and a tied init of one dispatch is stored to through the read-only binding
// listed: invalid-ir
// where: `iree-flow-canonicalize`
// target: iree
// chip: cpu
// depth: module
// culprit: pattern iree_compiler::IREE::Util::ClosureOptimizationPattern
// expect: IREE 3.14.0: invalid-ir in iree-flow-canonicalize
// input: 2x2x2xi32=1
// input: 2x2xi32=2

func.func @main(%a: tensor<2x2x2xi32>, %b: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %c1 = arith.constant 1 : i32
  %empty = tensor.empty() : tensor<2x2xi32>
  %ones = linalg.fill ins(%c1 : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%a, %b : tensor<2x2x2xi32>, tensor<2x2xi32>) outs(%b, %ones : tensor<2x2xi32>, tensor<2x2xi32>) {
  ^bb0(%x: i32, %y: i32, %out0: i32, %out1: i32):
    %1 = arith.addi %x, %y : i32
    %2 = arith.addi %1, %out0 : i32
    %3 = arith.addi %1, %out1 : i32
    linalg.yield %2, %3 : i32, i32
  } -> (tensor<2x2xi32>, tensor<2x2xi32>)
  return %0#0, %0#1 : tensor<2x2xi32>, tensor<2x2xi32>
}
