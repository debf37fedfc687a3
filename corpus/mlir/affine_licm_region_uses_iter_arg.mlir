// shapefuzz-case: 1
// about: An op whose region reads an `iter_arg` is hoisted
// listed: invalid-ir
// where: `affine-loop-invariant-code-motion`
// report: https://github.com/llvm/llvm-project/issues/216545
// origin: 8fca56fcc749
// target: transforms
// passes: builtin.module(func.func(affine-loop-invariant-code-motion))
// culprit: affine-loop-invariant-code-motion
// expect: MLIR 22.1.8: invalid-ir in affine-loop-invariant-code-motion
// input: 1xi32=0
// input: index=0
// input: i32=0
// input: 1xi1=0

func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: i32, %arg3: vector<1xi1>) -> tensor<1xi32> {
  %0 = affine.for %arg4 = 0 to 1 iter_args(%arg5 = %arg0) -> (tensor<1xi32>) {
    %1 = vector.mask %arg3 { vector.transfer_read %arg5[%arg1], %arg2 {in_bounds = [true]} : tensor<1xi32>, vector<1xi32> } : vector<1xi1> -> vector<1xi32>
    %2 = vector.transfer_write %1, %arg5[%arg1] {in_bounds = [true]} : vector<1xi32>, tensor<1xi32>
    affine.yield %2 : tensor<1xi32>
  }
  return %0 : tensor<1xi32>
}
