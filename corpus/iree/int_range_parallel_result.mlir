// shapefuzz-case: 1
// about: An `scf.if` that yields a constant or the result of an `scf.parallel` becomes the constant
// listed: wrong-pass
// upstream: int_range_parallel_result.mlir
// where: `iree-util-optimize-int-arithmetic`, `MaterializeKnownConstantValues`
// needs: scf\.parallel
// origin: 1dda109ca3ab
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic))
// culprit: pattern MaterializeKnownConstantValues
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: i1=0
// input: index=1
// input: i32=0
// input: i32=1
// input: index=0
// input: index=1

func.func @main(%arg0: i1, %arg1: index, %arg2: i32, %arg3: i32, %arg4: index, %arg5: index) -> i32 {
  %c0_i32 = arith.constant 0 : i32
  %0 = scf.parallel (%arg6) = (%arg4) to (%arg1) step (%arg5) init (%arg3) -> i32 {
    scf.reduce(%arg2 : i32) {
    ^bb0(%arg7: i32, %arg8: i32):
      scf.reduce.return %arg7 : i32
    }
  }
  %1 = scf.if %arg0 -> (i32) {
    scf.yield %c0_i32 : i32
  } else {
    scf.yield %0 : i32
  }
  return %1 : i32
}
