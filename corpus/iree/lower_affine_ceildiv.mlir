// shapefuzz-case: 1
// about: `ceildiv` negates the smallest index. Only the prover found it
// listed: wrong-pass
// where: `iree-util-optimize-int-arithmetic`
// upstream: lower_affine_ceildiv.mlir
// origin: fcb810630fff
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic))
// culprit: iree-util-optimize-int-arithmetic
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: index=-4611686018427387904

#map = affine_map<()[s0] -> ((s0 * 2) ceildiv 3)>
func.func @main(%arg0: index) -> index {
  %0 = affine.apply #map()[%arg0]
  return %0 : index
}
