// shapefuzz-case: 1
// about: A generic reads a `collapse_shape` with a dynamic dim that is static in its init
// listed: hang
// where: `iree-dispatch-creation-bubble-up-expand-shapes`
// timeout: 1s
// origin: 7a18bc1e304c
// target: iree
// passes: builtin.module(func.func(iree-dispatch-creation-bubble-up-expand-shapes))
// culprit: iree-dispatch-creation-bubble-up-expand-shapes
// expect: IREE 3.14.0: hang in iree-dispatch-creation-bubble-up-expand-shapes
// input: 2x2x1xf32=[[0][0]][[0][0]]
// input: 4x1xf32=[0][0][0][0]

#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<2x2x?xf32>, %arg1: tensor<4x1xf32>) -> tensor<4x1xf32> {
  %collapsed = tensor.collapse_shape %arg0 [[0, 1], [2]] : tensor<2x2x?xf32> into tensor<4x?xf32>
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%collapsed : tensor<4x?xf32>) outs(%arg1 : tensor<4x1xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4x1xf32>
  return %0 : tensor<4x1xf32>
}
