// shapefuzz-case: 1
// about: The accumulator of a contraction is put in the order of the loops, and the operands in that of the result
// listed: wrong-pass
// found: in the source
// where: `iree-llvmgpu-vector-lowering`, `ContractToChainFMA`
// origin: 5a73933ca899
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-vector-lowering))
// culprit: pattern iree_compiler::ContractToChainFMA
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-vector-lowering
// input: 2x1xf32=[1][1]
// input: 1x2xf32=[1 2]
// input: 2x2xf32=[0 0][0 0]

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d0)>
func.func @main(%arg0: vector<2x1xf32>, %arg1: vector<1x2xf32>, %arg2: vector<2x2xf32>) -> vector<2x2xf32> {
  %0 = vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<2x1xf32>, vector<1x2xf32> into vector<2x2xf32>
  return %0 : vector<2x2xf32>
}
