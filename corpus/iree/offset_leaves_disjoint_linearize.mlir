// shapefuzz-case: 1
// about: A constant is moved out of an index of a `linearize_index`, which stays `disjoint` although that index may now be negative
// listed: wrong-pass
// where: `iree-codegen-propagate-constant-offsets`, `PropagateConstantAddsThroughLinearize`
// origin: f7f258cd75fd
// target: iree
// passes: builtin.module(func.func(iree-codegen-propagate-constant-offsets))
// culprit: pattern iree_compiler::PropagateConstantAddsThroughLinearize
// expect: IREE 3.14.0: wrong-result in iree-codegen-propagate-constant-offsets
// input: index=2
// input: index=0
// input: index=1

#map = affine_map<(d0) -> (d0 + 2)>
#map1 = affine_map<(d0) -> (d0 mod 4)>
func.func @main(%arg0: index, %arg1: index, %arg2: index) -> index {
  %0 = affine.apply #map(%arg0)
  %1 = affine.apply #map1(%0)
  %2 = affine.linearize_index disjoint [%arg1, %1] by (%arg2, 1) : index
  return %2 : index
}
