// shapefuzz-case: 1
// about: A loop with transfers on a tensor among its `iter_args`
// listed: crash
// where: `iree-codegen-fission-transfer-ops-in-control-flow`
// origin: c6e39e2b1db1
// target: iree
// passes: builtin.module(func.func(iree-codegen-fission-transfer-ops-in-control-flow))
// culprit: iree-codegen-fission-transfer-ops-in-control-flow
// expect: IREE 3.14.0: crash in iree-codegen-fission-transfer-ops-in-control-flow
// input: 6x7xi32=[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]
// input: i32=0
// input: 6x5xi32=[0 0 0 0 0][0 0 0 0 0][0 0 0 0 0][0 0 0 0 0][0 0 0 0 0][0 0 0 0 0]
// input: 6x7xi32=[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]
// input: index=1

func.func @main(%arg0: tensor<6x7xi32>, %arg1: i32, %arg2: vector<6x5xi32>, %arg3: tensor<6x7xi32>, %arg4: index) -> (i32, tensor<6x7xi32>) {
  %c0 = arith.constant 0 : index
  %0:2 = scf.for %arg5 = %c0 to %c0 step %arg4 iter_args(%arg6 = %arg1, %arg7 = %arg3) -> (i32, tensor<6x7xi32>) {
    %c7_i32 = arith.constant 7 : i32
    %1 = vector.transfer_read %arg7[%c0, %c0], %c7_i32 : tensor<6x7xi32>, vector<6x5xi32>
    %2 = arith.muli %arg2, %1 : vector<6x5xi32>
    %3 = vector.transfer_write %2, %arg7[%c0, %c0] : vector<6x5xi32>, tensor<6x7xi32>
    scf.yield %arg1, %3 : i32, tensor<6x7xi32>
  }
  return %0#0, %arg0 : i32, tensor<6x7xi32>
}
