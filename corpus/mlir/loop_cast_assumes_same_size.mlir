// shapefuzz-case: 1
// about: An `iter_arg` gets the static size of its init, although the loop changes that size
// listed: wrong-read
// where: `canonicalize`, `ForOpTensorCastFolder`
// origin: 22fd25755b2b
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern ForOpTensorCastFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xi32=0
// input: index=1
// input: index=0
// input: index=1
// input: 2xi32=0 0

func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: index, %arg3: index, %arg4: tensor<?xi32>) -> tensor<?xi32> {
  %cast = tensor.cast %arg0 : tensor<1xi32> to tensor<?xi32>
  %0 = scf.for %arg5 = %arg2 to %arg1 step %arg3 iter_args(%arg6 = %cast) -> (tensor<?xi32>) {
    scf.yield %arg4 : tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}
