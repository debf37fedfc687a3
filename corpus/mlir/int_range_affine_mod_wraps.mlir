// shapefuzz-case: 1
// about: A range that passes a multiple of the modulus is taken to keep its order under `mod`
// listed: wrong-run
// where: `int-range-optimizations`, the range of `affine.apply`
// needs: affine_map<.* mod [0-9]
// origin: 73aada686b5d
// target: transforms
// passes: builtin.module(int-range-optimizations)
// culprit: pattern MaterializeKnownConstantValues
// expect: MLIR 22.1.8: wrong-result in int-range-optimizations
// input: index=1

#map = affine_map<()[s0] -> ((s0 mod 3 + 1) mod 3)>
#map1 = affine_map<()[s0] -> (s0 floordiv 2)>
func.func @main(%arg0: index) -> index {
  %0 = affine.apply #map()[%arg0]
  %1 = affine.apply #map1()[%0]
  return %1 : index
}
