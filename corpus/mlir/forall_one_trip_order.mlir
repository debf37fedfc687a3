// shapefuzz-case: 1
// about: Inlining a one-trip `scf.forall` orders the results by its inserts
// listed: wrong-run
// where: `canonicalize`, `ForallOpSingleOrZeroIterationDimsFolder`
// report: https://github.com/llvm/llvm-project/issues/222143
// origin: 5c76112dc7cb
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern ForallOpSingleOrZeroIterationDimsFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: i32=-15
// input: i32=-12
// input: i32=7
// input: i32=-13

func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %0:2 = scf.forall (%arg4) in (1) shared_outs(%arg5 = %arg0, %arg6 = %arg1) -> (tensor<i32>, tensor<i32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg3 into %arg6[] [] [] : tensor<i32> into tensor<i32>
      tensor.parallel_insert_slice %arg2 into %arg5[] [] [] : tensor<i32> into tensor<i32>
    }
  }
  return %0#0, %0#1 : tensor<i32>, tensor<i32>
}
