// shapefuzz-case: 1
// about: The size 0 becomes the tile of an unpack
// same-cause: unit_dims_size_zero.mlir
// origin: b136b9514a09
// target: transforms
// passes: builtin.module(resolve-shaped-type-result-dims)
// culprit: pattern DimOfReifyRankedShapedTypeOpInterface
// expect: MLIR 22.1.8: invalid-ir in resolve-shaped-type-result-dims
// input: 1x1xi32=[0]
// input: 1xi32=0

#map = affine_map<(d0) -> (d0, 0)>
func.func @main(%arg0: tensor<1x?xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %c1 = arith.constant 1 : index
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<1x?xi32>) {
  ^bb0(%out: i32):
    linalg.yield %out : i32
  } -> tensor<1x?xi32>
  %dim = tensor.dim %0, %c1 : tensor<1x?xi32>
  %unpack = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [%dim] into %arg1 : tensor<1x?xi32> -> tensor<1xi32>
  return %unpack : tensor<1xi32>
}
