// shapefuzz-case: 1
// about: A read and a write that are said to be in bounds are hoisted out of a loop without trips
// listed: wrong-read
// where: `loop-invariant-subset-hoisting`
// contrived: they are out of bounds only where the loop does not run
// origin: 7410b699651f
// target: transforms
// passes: builtin.module(loop-invariant-subset-hoisting)
// culprit: loop-invariant-subset-hoisting
// expect: MLIR 22.1.8: wrong-result in loop-invariant-subset-hoisting
// input: 6x0xbf16=
// input: index=1

func.func @main(%arg0: tensor<6x?xbf16>, %arg1: index) -> tensor<6x?xbf16> {
  %cst = arith.constant 3.000000e+00 : bf16
  %c0 = arith.constant 0 : index
  %0 = scf.for %arg2 = %c0 to %c0 step %arg1 iter_args(%arg3 = %arg0) -> (tensor<6x?xbf16>) {
    %1 = vector.transfer_read %arg3[%c0, %c0], %cst {in_bounds = [true, true]} : tensor<6x?xbf16>, vector<6x4xbf16>
    %2 = vector.transfer_write %1, %arg3[%c0, %c0] {in_bounds = [true, true]} : vector<6x4xbf16>, tensor<6x?xbf16>
    scf.yield %2 : tensor<6x?xbf16>
  }
  return %0 : tensor<6x?xbf16>
}
