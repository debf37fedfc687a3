// shapefuzz-case: 1
// about: Unrolling a create_mask subtracts each offset from a very negative size, which wraps
// origin: 520de8f9d948
// target: transforms
// passes: builtin.module(sf-unroll-vectors)
// expect: MLIR 22.1.8: wrong-result in sf-unroll-vectors
// input: index=-9223372036854775807

func.func @main(%arg0: index) -> vector<6xi1> {
  %0 = vector.create_mask %arg0 : vector<6xi1>
  return %0 : vector<6xi1>
}
