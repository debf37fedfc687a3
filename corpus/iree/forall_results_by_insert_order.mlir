// shapefuzz-case: 1
// about: The results are yielded in the order of the inserts, and not of the shared outputs
// listed: wrong-pass
// where: `iree-codegen-forall-to-for`
// origin: 7af499c8b530
// target: iree
// passes: builtin.module(func.func(iree-codegen-forall-to-for))
// culprit: iree-codegen-forall-to-for
// expect: IREE 3.14.0: wrong-result in iree-codegen-forall-to-for
// input: f32=-6
// input: f32=-4

func.func @main(%arg0: tensor<f32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0:2 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %arg0, %arg4 = %arg0) -> (tensor<f32>, tensor<f32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg3 into %arg4[] [] [] : tensor<f32> into tensor<f32>
      tensor.parallel_insert_slice %arg1 into %arg3[] [] [] : tensor<f32> into tensor<f32>
    }
  }
  return %0#0 : tensor<f32>
}
