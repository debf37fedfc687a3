// shapefuzz-case: 1
// about: Each operand of a contraction keeps its own order of the reduction dims, so the wrong elements are multiplied
// same-cause: fma_chain_in_quantized_matmul.mlir
// origin: 162f2cbbf470
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-vector-lowering))
// culprit: pattern iree_compiler::ContractToChainFMA
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-vector-lowering
// input: 1x2x2xf32=[[1 2][3 4]]
// input: 2x2xf32=[1 2][3 4]
// input: 1xf32=0

#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0)>
func.func @main(%arg0: vector<1x2x2xf32>, %arg1: vector<2x2xf32>, %arg2: vector<1xf32>) -> vector<1xf32> {
  %0 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<1x2x2xf32>, vector<2x2xf32> into vector<1xf32>
  return %0 : vector<1xf32>
}
