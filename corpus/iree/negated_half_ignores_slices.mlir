// shapefuzz-case: 1
// about: A concat of two halves, one negated, is computed from the whole source, although the slices take only some rows of a dynamic dim
// listed: wrong-cpu
// where: `iree-global-opt-raise-special-ops`, `ConcatenateNegateAndSlicePattern`
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::GlobalOptimization::ConcatenateNegateAndSlicePattern
// expect: IREE 3.14.0: wrong-result in iree-global-opt-raise-special-ops
// input: 2x4xf32=[1 2 3 4][5 6 7 8]
// input: 1xf32=0
// input: 4xf32=0 0 0 0

func.func @main(%x: tensor<?x4xf32>, %rows: tensor<?xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %rows, %c0 : tensor<?xf32>
  %low = tensor.extract_slice %x[0, 0] [%n, 2] [1, 1] : tensor<?x4xf32> to tensor<?x2xf32>
  %high = tensor.extract_slice %x[0, 2] [%n, 2] [1, 1] : tensor<?x4xf32> to tensor<?x2xf32>
  %empty = tensor.empty(%n) : tensor<?x2xf32>
  %negated = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%high : tensor<?x2xf32>) outs(%empty : tensor<?x2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %m = arith.negf %a : f32
    linalg.yield %m : f32
  } -> tensor<?x2xf32>
  %r = tensor.concat dim(1) %negated, %low : (tensor<?x2xf32>, tensor<?x2xf32>) -> tensor<?x4xf32>
  %sum = linalg.reduce { arith.addf } ins(%r : tensor<?x4xf32>) outs(%init : tensor<4xf32>) dimensions = [0]
  return %sum : tensor<4xf32>
}
