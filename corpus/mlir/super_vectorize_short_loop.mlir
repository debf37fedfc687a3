// shapefuzz-case: 1
// about: Lanes past the loop's bound are stored
// listed: wrong-run
// where: `affine-super-vectorize`
// report: https://github.com/llvm/llvm-project/issues/218120
// needs: affine\.(load|store).*(\[|, )%[a-z0-9]+( \+ [0-9]+)?[],]
// origin: 71dd2bccec56
// target: transforms
// passes: builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))
// culprit: affine-super-vectorize
// expect: MLIR 22.1.8: wrong-result in affine-super-vectorize
// input: 2xi32=-13 20
// input: i32=2

func.func @main(%arg0: memref<2xi32>, %arg1: i32) {
  affine.for %arg2 = 0 to 1 {
    affine.store %arg1, %arg0[%arg2] : memref<2xi32>
  }
  return
}
