// shapefuzz-case: 1
// about: The returned results of an `scf.forall` become poison
// listed: wrong-read
// where: `remove-dead-values`
// origin: ec4adbf136bd
// target: transforms
// passes: builtin.module(remove-dead-values)
// culprit: remove-dead-values
// expect: MLIR 22.1.8: wrong-result in remove-dead-values
// input: i32=-15

func.func @main(%arg0: tensor<i32>) -> tensor<i32> {
  %0 = scf.forall (%arg1) in (0) shared_outs(%arg2 = %arg0) -> (tensor<i32>) {
    scf.forall.in_parallel {
    }
  }
  return %0 : tensor<i32>
}
