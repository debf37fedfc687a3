// shapefuzz-case: 1
// about: A pack's destination is made before the generic, although its size is computed after it
// listed: invalid-ir
// where: `BubbleUpPackOpThroughGenericOpPattern`
// origin: c3347d25d02e
// target: transforms
// passes: builtin.module(sf-propagate-data-layout)
// culprit: pattern BubbleUpPackOpThroughGenericOpPattern
// expect: MLIR 22.1.8: invalid-ir in sf-propagate-data-layout
// input: 1xf32=0
// input: 1xf32=0
// input: index=0
// input: 1xf32=0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: index, %arg3: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xf32>) outs(%arg3 : tensor<?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<?xf32>
  %dim = tensor.dim %arg1, %arg2 : tensor<1xf32>
  %1 = tensor.empty(%dim) : tensor<?xf32>
  %pack = linalg.pack %0 inner_dims_pos = [] inner_tiles = [] into %1 : tensor<?xf32> -> tensor<?xf32>
  return %pack : tensor<?xf32>
}
