// shapefuzz-case: 1
// about: The inserts' destinations are reassigned by position
// listed: wrong-run
// where: `canonicalize`, `FoldTensorCastOfOutputIntoForallOp`
// report: https://github.com/llvm/llvm-project/issues/172981
// origin: 51ce23cf55ab
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern FoldTensorCastOfOutputIntoForallOp
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xf32=-6
// input: 1xf32=-4
// input: 1xf32=1

func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>) -> tensor<?xf32> {
  %cast = tensor.cast %arg0 : tensor<1xf32> to tensor<?xf32>
  %0:2 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %cast, %arg5 = %arg1) -> (tensor<?xf32>, tensor<1xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg2 into %arg5[0] [1] [1] : tensor<1xf32> into tensor<1xf32>
    }
  }
  return %0#0 : tensor<?xf32>
}
