// shapefuzz-case: 1
// about: IndexCastOfIndexCast in canonicalize gives a wrong result
// origin: 7c266d75133f
// target: transforms
// passes: builtin.module(canonicalize)
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: index=2375725491095024367

func.func @main(%arg0: index) -> index {
  %0 = arith.index_cast %arg0 : index to i32
  %1 = arith.index_cast %0 : i32 to index
  return %1 : index
}
