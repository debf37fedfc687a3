// shapefuzz-case: 1
// about: The lowering of ceildiv negates the smallest index, which only the prover tries
// target: transforms
// passes: builtin.module(lower-affine)
// expect: MLIR 22.1.8: index-mismatch in lower-affine

func.func @main(%x: index) -> index {
  %r = affine.apply affine_map<(d0) -> (d0 ceildiv 9)>(%x)
  return %r : index
}
