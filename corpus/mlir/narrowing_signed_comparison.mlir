// shapefuzz-case: 1
// about: The same for a signed comparison
// same-cause: narrowing_signed_op.mlir
// suffices: arith\.cmpi s
// origin: 9ddb176c762d
// target: transforms
// passes: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// culprit: pattern NarrowCmpI
// expect: MLIR 22.1.8: wrong-result in arith-int-range-narrowing
// input: i32=-1700985990

func.func @main(%arg0: i32) -> i1 {
  %c0_i64 = arith.constant 0 : i64
  %0 = arith.extui %arg0 : i32 to i64
  %1 = arith.cmpi sge, %0, %c0_i64 : i64
  return %1 : i1
}
