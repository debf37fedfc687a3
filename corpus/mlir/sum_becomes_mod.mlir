// shapefuzz-case: 1
// about: `x + (x floordiv c) * c - 1` becomes `x mod c`
// listed: wrong-read
// where: `canonicalize`, `SimplifyAffineOp`
// report: https://github.com/llvm/llvm-project/pull/181613
// origin: ec2c9dbce8e1
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern SimplifyAffineOp
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: index=0

#map = affine_map<()[s0] -> ((s0 floordiv 2) * 2 - 1)>
#map1 = affine_map<(d0, d1) -> (d0 + d1)>
func.func @main(%arg0: index) -> index {
  %0 = affine.apply #map()[%arg0]
  %1 = affine.apply #map1(%0, %arg0)
  return %1 : index
}
