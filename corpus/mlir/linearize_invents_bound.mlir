// shapefuzz-case: 1
// about: A `delinearize_index` without an outer bound is given one, which a negative index breaks
// listed: wrong-read
// where: `canonicalize`, `CancelLinearizeOfDelinearizePortion`
// contrived: the index is negative
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern CancelLinearizeOfDelinearizePortion
// expect: MLIR 22.1.8: wrong-result in canonicalize

func.func @main(%x: index, %y: index) -> index {
  %d:3 = affine.delinearize_index %x into (4, 8) : index, index, index
  %r = affine.linearize_index [%d#0, %d#1, %y] by (3, 4, 16) : index
  return %r : index
}
