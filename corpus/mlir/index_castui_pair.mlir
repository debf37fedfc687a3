// shapefuzz-case: 1
// about: IndexCastUIOfIndexCastUI in inline gives a wrong result on arith.index_castui
// same-cause: index_cast_pair.mlir
// origin: e5b605c66de4
// target: transforms
// passes: builtin.module(inline)
// culprit: pattern IndexCastUIOfIndexCastUI
// expect: MLIR 22.1.8: wrong-result in inline
// input: index=-34

func.func @main(%arg0: index) -> index {
  %0 = arith.index_castui %arg0 : index to i32
  %1 = arith.index_castui %0 : i32 to index
  return %1 : index
}
