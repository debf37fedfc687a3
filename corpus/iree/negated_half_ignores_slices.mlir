// shapefuzz-case: 1
// about: A concat of two halves, one negated, is computed from the whole source, although the slices take only some rows of a dynamic dim
// listed: wrong-cpu
// where: `iree-global-opt-raise-special-ops`, `ConcatenateNegateAndSlicePattern`
// origin: 93c6dd4b3d93
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::GlobalOptimization::ConcatenateNegateAndSlicePattern
// expect: IREE 3.14.0: wrong-result in iree-global-opt-raise-special-ops
// input: 8x2xf32=[2 3][4 5][6 7][8 9][10 11][12 13][14 15][16 17]
// input: 1x1xf32=[2]
// input: index=1

#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<?x2xf32>, %arg1: tensor<?x1xf32>, %arg2: index) -> tensor<?x2xf32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 0] [%arg2, 1] [1, 1] : tensor<?x2xf32> to tensor<?x1xf32>
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<?x1xf32>) outs(%arg1 : tensor<?x1xf32>) {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.negf %in : f32
    linalg.yield %1 : f32
  } -> tensor<?x1xf32>
  %concat = tensor.concat dim(1) %0, %extracted_slice : (tensor<?x1xf32>, tensor<?x1xf32>) -> tensor<?x2xf32>
  return %concat : tensor<?x2xf32>
}
