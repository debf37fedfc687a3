// shapefuzz-case: 1
// about: A store whose index is a constant defined inside the loop
// listed: crash
// where: `affine-super-vectorize`
// report: https://github.com/llvm/llvm-project/pull/184614
// origin: a48029a6fe90
// target: transforms
// passes: builtin.module(affine-super-vectorize{virtual-vector-size=4})
// culprit: affine-super-vectorize
// expect: MLIR 22.1.8: crash in affine-super-vectorize
// input: 1xi32=0
// input: i32=0

func.func @main(%arg0: memref<1xi32>, %arg1: i32) {
  affine.for %arg2 = 0 to 1 {
    %c0 = arith.constant 0 : index
    affine.store %arg1, %arg0[%c0] : memref<1xi32>
  }
  return
}
