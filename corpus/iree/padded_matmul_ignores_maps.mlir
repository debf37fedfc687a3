// shapefuzz-case: 1
// about: A matmul with a transposed operand is padded as a plain one
// listed: invalid-ir
// where: `iree-preprocessing-pad-linalg-ops`
// origin: e63bca16a0de
// target: iree
// passes: builtin.module(func.func(iree-preprocessing-pad-linalg-ops))
// culprit: pattern iree_compiler::Preprocessing::PadMatmulOp
// expect: IREE 3.14.0: invalid-ir in iree-preprocessing-pad-linalg-ops
// input: 2x1xf32=[5][6]
// input: 1x1xf32=[-8]
// input: 2x1xf32=[9][-1]

#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @main(%arg0: tensor<2x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<2x1xf32>) -> tensor<1x1xf32> {
  %0 = linalg.matmul indexing_maps = [#map, #map1, #map2] ins(%arg2, %arg0 : tensor<2x1xf32>, tensor<2x1xf32>) outs(%arg1 : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %0 : tensor<1x1xf32>
}
