// shapefuzz-case: 1
// about: ForLoopPeelingPattern in scf-for-loop-peeling brings in undefined behaviour on scf.for and tensor.insert_slice
// same-cause: peel_front_zero_trips.mlir
// origin: 7772f9e5c61b
// target: transforms
// passes: builtin.module(scf-for-loop-peeling{peel-front=true})
// culprit: pattern ForLoopPeelingPattern
// expect: MLIR 22.1.8: wrong-result in scf-for-loop-peeling
// input: index=0
// input: index=1
// input: 1xi32=0
// input: index=1
// input: 1xi32=0

func.func @main(%arg0: index, %arg1: index, %arg2: tensor<1xi32>, %arg3: index, %arg4: tensor<1xi32>) -> tensor<1xi32> {
  %0 = scf.for %arg5 = %arg3 to %arg0 step %arg1 iter_args(%arg6 = %arg4) -> (tensor<1xi32>) {
    %inserted_slice = tensor.insert_slice %arg2 into %arg6[%arg5] [1] [1] : tensor<1xi32> into tensor<1xi32>
    scf.yield %inserted_slice : tensor<1xi32>
  }
  return %0 : tensor<1xi32>
}
