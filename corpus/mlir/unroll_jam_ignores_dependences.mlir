// shapefuzz-case: 1
// about: Loops are jammed across a dependence, or across calls
// listed: wrong-read
// where: `affine-loop-unroll-jam`
// report: https://github.com/llvm/llvm-project/pull/196554
// target: transforms
// passes: builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))
// culprit: affine-loop-unroll-jam
// expect: MLIR 22.1.8: wrong-result in affine-loop-unroll-jam

func.func @main(%m: memref<3x3xi32>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      %x = affine.load %m[%i, %j + 1] : memref<3x3xi32>
      affine.store %x, %m[%i + 1, %j] : memref<3x3xi32>
    }
  }
  return
}
