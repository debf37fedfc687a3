// shapefuzz-case: 1
// about: A `remui` is narrowed to `i32`, which its operand fits only as signed
// listed: wrong-run
// where: `arith-int-range-narrowing`, `NarrowElementwise`
// needs: arith\.(rem|div|ceildiv|shr|min|max)ui
// suffices: arith\.(rem|div|ceildiv|shr|min|max)ui
// origin: f6facc852a5b
// target: transforms
// passes: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// culprit: pattern NarrowElementwise
// expect: MLIR 22.1.8: wrong-result in arith-int-range-narrowing
// input: i32=-1

func.func @main(%arg0: i32) -> index {
  %0 = arith.index_cast %arg0 : i32 to index
  %c11 = arith.constant 11 : index
  %1 = arith.remui %0, %c11 : index
  return %1 : index
}
