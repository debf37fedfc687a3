// shapefuzz-case: 1
// about: `ceildiv` negates the smallest index
// listed: wrong-read
// where: `lower-affine`
// contrived: no index is that small
// report: https://github.com/llvm/llvm-project/pull/215696
// target: transforms
// passes: builtin.module(lower-affine)
// culprit: lower-affine
// expect: MLIR 22.1.8: index-mismatch in lower-affine

func.func @main(%x: index) -> index {
  %r = affine.apply affine_map<(d0) -> (d0 ceildiv 9)>(%x)
  return %r : index
}
