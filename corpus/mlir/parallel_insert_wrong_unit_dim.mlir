// shapefuzz-case: 1
// about: The same for a `parallel_insert_slice`
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: 7014d07fe0d3
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern InsertSliceOpConstantArgumentFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1x2x1xf32=[[0][0]]
// input: index=2
// input: 1x2xf32=[0 0]

func.func @main(%arg0: tensor<1x2x1xf32>, %arg1: index, %arg2: tensor<1x?xf32>) -> tensor<1x2x1xf32> {
  %0 = scf.forall (%arg3, %arg4) in (1, 2) shared_outs(%arg5 = %arg0) -> (tensor<1x2x1xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg2 into %arg5[0, 0, %arg3] [1, %arg1, 1] [1, 1, 1] : tensor<1x?xf32> into tensor<1x2x1xf32>
    }
  }
  return %0 : tensor<1x2x1xf32>
}
