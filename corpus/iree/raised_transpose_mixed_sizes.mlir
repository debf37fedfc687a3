// shapefuzz-case: 1
// about: A transposing generic with a static input and a dynamic output is replaced by a value of static type
// listed: invalid-ir
// where: `iree-global-opt-propagate-linalg-transpose`
// origin: 02b222e266be
// target: iree
// passes: builtin.module(func.func(iree-global-opt-propagate-linalg-transpose))
// culprit: iree-global-opt-propagate-linalg-transpose
// expect: IREE 3.14.0: invalid-ir in iree-global-opt-propagate-linalg-transpose
// input: 1x1xf32=[0]
// input: 1x1xf32=[0]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1, d0)>
func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<?x1xf32>) -> tensor<?x1xf32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%arg0 : tensor<1x1xf32>) {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  } -> tensor<1x1xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<1x1xf32>) outs(%arg1 : tensor<?x1xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x1xf32>
  return %1 : tensor<?x1xf32>
}
