// shapefuzz-case: 1
// about: Folding a cast into an scf.forall reassigns the inserts' destinations by position
// origin: 51ce23cf55ab
// target: transforms
// passes: builtin.module(canonicalize)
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
