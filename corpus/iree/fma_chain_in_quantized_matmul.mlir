// shapefuzz-case: 1
// about: Each operand of a contraction keeps its own order of the reduction dims, so the wrong elements are multiplied. A grouped `i4` matmul with a broadcast operand shows it
// listed: wrong-gpu
// where: `iree-llvmgpu-vector-lowering`, `ContractToChainFMA`
// origin: 249af0b4c7f9
// target: iree
// chip: gfx1100
// depth: module
// culprit: pattern iree_compiler::ContractToChainFMA
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-vector-lowering
// input: 32x2x2xi4=[[1 2][3 4]][[5 6][7 -8]][[-7 -6][-5 -4]][[-3 -2][-1 0]][[1 2][3 4]][[5 6][7 -8]][[-7 -6][-5 -4]][[-3 -2][-1 0]][[1 2][3 4]][[5 6][7 -8]][[-7 -6][-5 -4]][[-3 -2][-1 0]][[1 2][3 4]][[5 6][7 -8]][[-7 -6][-5 -4]][[-3 1][2 3]][[4 5][6 7]][[-8 -7][-6 -5]][[-4 -3][-2 -1]][[0 1][2 3]][[4 5][6 7]][[-8 -7][-6 -5]][[-4 -3][-2 -1]][[0 1][2 3]][[4 5][6 7]][[-8 -7][-6 -5]][[-4 -3][-2 -1]][[0 1][2 3]][[4 5][6 7]][[-8 -7][-6 -5]][[-4 -3][1 2]][[3 4][5 6]]
// input: 4x2xf32=[1 2][3 4][5 6][7 8]
// input: 4x32xf32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: 32x2x2xf32=[[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]]
// input: 4x2x2xf32=[[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]]

#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d1, d2, d3)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
func.func @main(%arg0: tensor<32x2x2xi4>, %arg1: tensor<4x2xf32>, %arg2: tensor<4x32xf32>, %arg3: tensor<32x2x2xf32>, %arg4: tensor<4x2x2xf32>) -> tensor<4x32xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1 : tensor<4x2xf32>) outs(%arg4 : tensor<4x2x2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4x2x2xf32>
  %1 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<32x2x2xi4>) outs(%arg3 : tensor<32x2x2xf32>) {
  ^bb0(%in: i4, %out: f32):
    %3 = arith.extui %in : i4 to i32
    %4 = arith.sitofp %3 : i32 to f32
    linalg.yield %4 : f32
  } -> tensor<32x2x2xf32>
  %2 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%0, %1 : tensor<4x2x2xf32>, tensor<32x2x2xf32>) outs(%arg2 : tensor<4x32xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %3 = arith.mulf %in, %in_0 : f32
    %4 = arith.addf %out, %3 : f32
    linalg.yield %4 : f32
  } -> tensor<4x32xf32>
  return %2 : tensor<4x32xf32>
}
