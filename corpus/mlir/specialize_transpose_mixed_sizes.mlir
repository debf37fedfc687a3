// shapefuzz-case: 1
// about: A generic with a static input and a dynamic output becomes a `linalg.transpose`
// listed: invalid-ir
// where: `linalg-specialize-generic-ops`
// origin: f9e77284d4e3
// target: transforms
// passes: builtin.module(linalg-specialize-generic-ops)
// culprit: pattern linalg::LinalgSpecializationPattern
// expect: MLIR 22.1.8: invalid-ir in linalg-specialize-generic-ops
// input: 1x1xf32=[0]
// input: 1x1xf32=[0]

#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<1x1xf32>, %arg1: tensor<?x1xf32>) -> tensor<?x1xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<1x1xf32>) outs(%arg1 : tensor<?x1xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}
