// shapefuzz-case: 1
// about: A concat becomes static, and the dispatch that reads it keeps the value of the dynamic dim
// listed: invalid-ir
// where: `iree-dispatch-creation-convert-tensor-to-flow`
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::IREE::Flow::ConvertTensorConcatPattern
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-convert-tensor-to-flow
// input: 1x3xi32=1 2 3

func.func @main(%a: tensor<1x3xi32>) -> tensor<2x3xi32> {
  %c0 = arith.constant 0 : index
  %cast = tensor.cast %a : tensor<1x3xi32> to tensor<?x3xi32>
  %concat = tensor.concat dim(0) %cast, %cast : (tensor<?x3xi32>, tensor<?x3xi32>) -> tensor<?x3xi32>
  %empty = tensor.empty() : tensor<2x3xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%concat : tensor<?x3xi32>) outs(%empty : tensor<2x3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %j = linalg.index 1 : index
    %1 = tensor.extract %concat[%c0, %j] : tensor<?x3xi32>
    %2 = arith.addi %1, %in : i32
    linalg.yield %2 : i32
  } -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}
