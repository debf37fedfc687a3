// shapefuzz-case: 1
// about: ForallOpSingleOrZeroIterationDimsFolder in canonicalize leaves invalid IR on scf.forall and tensor.collapse_shape and tensor.parallel_insert_slice: 'tensor.collapse_shape' op expected reassociation map #0 to have size equal to the ...
// same-cause: forall_one_trip_order.mlir
// origin: 6d4acdf687cd
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern ForallOpSingleOrZeroIterationDimsFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1xi32=0
// input: 1x1xi32=[0]
// input: 1xi32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1x1xi32>, %arg2: tensor<1xi32>) -> (tensor<1x1xi32>, tensor<1xi32>) {
  %0:2 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg1, %arg5 = %arg0) -> (tensor<1x1xi32>, tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg2 into %arg5[0] [1] [1] : tensor<1xi32> into tensor<1xi32>
      tensor.parallel_insert_slice %arg4 into %arg4[0, %arg3] [1, 1] [1, 1] : tensor<1x1xi32> into tensor<1x1xi32>
    }
  }
  %collapsed = tensor.collapse_shape %0#1 [[0]] : tensor<1xi32> into tensor<1xi32>
  return %0#0, %collapsed : tensor<1x1xi32>, tensor<1xi32>
}
