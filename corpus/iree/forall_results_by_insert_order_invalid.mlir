// shapefuzz-case: 1
// about: The same with outputs of two types
// same-cause: forall_results_by_insert_order.mlir
// origin: eb6cb779bb0f
// target: iree
// passes: builtin.module(func.func(iree-codegen-forall-to-for))
// culprit: iree-codegen-forall-to-for
// expect: IREE 3.14.0: invalid-ir in iree-codegen-forall-to-for
// input: 1xf32=0
// input: 1xf32=0
// input: 1xf32=0

func.func @main(%arg0: tensor<?xf32>, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>) -> tensor<?xf32> {
  %0:2 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg0, %arg5 = %arg1) -> (tensor<?xf32>, tensor<1xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg5 into %arg5[%arg3] [1] [1] : tensor<1xf32> into tensor<1xf32>
      tensor.parallel_insert_slice %arg2 into %arg4[%arg3] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %0#0 : tensor<?xf32>
}
