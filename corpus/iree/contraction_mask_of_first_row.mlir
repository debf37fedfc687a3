// shapefuzz-case: 1
// about: Every row of a masked contraction gets the mask of the first
// listed: wrong-pass
// where: `iree-codegen-materialize-vector-masking`, `UnwrapMaskedContractPattern`
// contrived: IREE's own masks are boxes
// origin: b0b2de5b88b0
// target: iree
// passes: builtin.module(func.func(iree-codegen-materialize-vector-masking))
// culprit: pattern iree_compiler::UnwrapMaskedContractPattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-materialize-vector-masking
// input: 2x2xi32=[1 1][1 1]
// input: 2xi32=1 1
// input: 2xi32=0 0
// input: 2x2xi1=[1 1][0 0]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: vector<2x2xi32>, %arg1: vector<2xi32>, %arg2: vector<2xi32>, %arg3: vector<2x2xi1>) -> vector<2xi32> {
  %0 = vector.mask %arg3 { vector.contract {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg1, %arg2 : vector<2x2xi32>, vector<2xi32> into vector<2xi32> } : vector<2x2xi1> -> vector<2xi32>
  return %0 : vector<2xi32>
}
