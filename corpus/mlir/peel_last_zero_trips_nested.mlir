// shapefuzz-case: 1
// about: The same around a transfer
// same-cause: peel_front_zero_trips.mlir
// origin: 6c4ac7d05e9e
// target: transforms
// passes: builtin.module(scf-for-loop-peeling)
// culprit: pattern ForLoopPeelingPattern
// expect: MLIR 22.1.8: wrong-result in scf-for-loop-peeling
// input: 6x2x4x1xf32=[[[0][0][0][0]][[0][0][0][0]]][[[0][0][0][0]][[0][0][0][0]]][[[0][0][0][0]][[0][0][0][0]]][[[0][0][0][0]][[0][0][0][0]]][[[0][0][0][0]][[0][0][0][0]]][[[0][0][0][0]][[0][0][0][0]]]
// input: index=0
// input: 1xi1=1
// input: 1xf32=0
// input: index=2

func.func @main(%arg0: tensor<6x2x4x1xf32>, %arg1: index, %arg2: vector<1xi1>, %arg3: vector<1xf32>, %arg4: index) -> tensor<6x2x4x1xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = scf.for %arg5 = %c1 to %arg1 step %arg4 iter_args(%arg6 = %arg0) -> (tensor<6x2x4x1xf32>) {
    %1 = scf.for %arg7 = %c0 to %c1 step %c2 iter_args(%arg8 = %arg6) -> (tensor<6x2x4x1xf32>) {
      %2 = vector.transfer_write %arg3, %arg8[%arg7, %arg5, %arg7, %c0], %arg2 : vector<1xf32>, tensor<6x2x4x1xf32>
      scf.yield %2 : tensor<6x2x4x1xf32>
    }
    scf.yield %1 : tensor<6x2x4x1xf32>
  }
  return %0 : tensor<6x2x4x1xf32>
}
