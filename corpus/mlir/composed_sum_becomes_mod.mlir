// shapefuzz-case: 1
// about: The same once two maps are composed
// same-cause: sum_becomes_mod.mlir
// origin: c32430f276e4
// target: transforms
// passes: builtin.module(func.func(affine-simplify-min-max))
// culprit: pattern SimplifyAffineApplyOp
// expect: MLIR 22.1.8: wrong-result in affine-simplify-min-max
// input: index=0

#map = affine_map<()[s0] -> ((s0 floordiv 2) * 2 - 1)>
#map1 = affine_map<(d0, d1) -> (d0 + d1)>
func.func @main(%arg0: index) -> index {
  %0 = affine.apply #map()[%arg0]
  %1 = affine.apply #map1(%0, %arg0)
  return %1 : index
}
