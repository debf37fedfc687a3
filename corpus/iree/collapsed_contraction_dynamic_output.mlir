// shapefuzz-case: 1
// about: The `expand_shape` back to a dynamic output has no size
// listed: invalid-ir
// where: `iree-dispatch-creation-collapse-contraction-dimensions`
// origin: 95a88f64aa69
// target: iree
// passes: builtin.module(func.func(iree-dispatch-creation-collapse-contraction-dimensions))
// culprit: iree-dispatch-creation-collapse-contraction-dimensions
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-collapse-contraction-dimensions
// input: 1xf32=0
// input: 1x1xf32=[0]
// input: 1x1x1xf32=[[0]]

#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<?x1xf32>, %arg2: tensor<1x1x1xf32>) -> tensor<?x1xf32> {
  %0 = linalg.contract indexing_maps = [#map, #map1, #map2] ins(%arg2, %arg0 : tensor<1x1x1xf32>, tensor<1xf32>) outs(%arg1 : tensor<?x1xf32>) -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}
