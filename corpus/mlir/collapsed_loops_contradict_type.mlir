// shapefuzz-case: 1
// about: CollapseLinalgDimensions<linalg::GenericOp> in sf-collapse-loops makes an op that contradicts its type on linalg.generic with a dynamic shape
// same-cause: expand_shape_static_size_dynamic_type.mlir
// origin: 9aa2b3e71fe9
// target: transforms
// passes: builtin.module(sf-collapse-loops,one-shot-bufferize)
// culprit: pattern CollapseLinalgDimensions
// expect: MLIR 22.1.8: invalid-ir in sf-collapse-loops
// input: 1x1xi32=[0]
// input: 1x1xi32=[0]

#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<1x1xi32>, %arg1: tensor<1x?xi32>) -> tensor<1x1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<1x?xi32>) outs(%arg0 : tensor<1x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x1xi32>
  return %0 : tensor<1x1xi32>
}
