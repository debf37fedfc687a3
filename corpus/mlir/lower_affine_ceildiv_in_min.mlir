// shapefuzz-case: 1
// about: The same in an `affine.min`
// same-cause: lower_affine_ceildiv.mlir
// origin: d68983922d10
// target: transforms
// passes: builtin.module(lower-affine)
// culprit: lower-affine
// expect: MLIR 22.1.8: wrong-result in lower-affine
// input: index=-9223372036854775808

#map = affine_map<()[s0] -> (s0 ceildiv 2)>
func.func @main(%arg0: index) -> index {
  %0 = affine.min #map()[%arg0]
  return %0 : index
}
