// shapefuzz-case: 1
// about: The shared output of an `scf.forall` is replaced by its constant init
// listed: invalid-ir
// where: `sccp`
// origin: 22152dfcf975
// target: transforms
// passes: builtin.module(sccp)
// culprit: sccp
// expect: MLIR 22.1.8: invalid-ir in sccp
// input: f32=0

func.func @main(%arg0: tensor<f32>) -> tensor<f32> {
  %cst = arith.constant dense<1.000000e+00> : tensor<f32>
  %0 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %cst) -> (tensor<f32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg0 into %arg2[] [] [] : tensor<f32> into tensor<f32>
    }
  }
  return %0 : tensor<f32>
}
