// shapefuzz-case: 1
// about: An access whose stride is not 1 is vectorized as contiguous
// listed: wrong-run
// where: `affine-super-vectorize`
// report: https://github.com/llvm/llvm-project/pull/196973
// needs: affine\.(load|store).*\[.*([-*]|div|mod)
// origin: be52f2010126
// target: transforms
// passes: builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))
// culprit: affine-super-vectorize
// expect: MLIR 22.1.8: wrong-result in affine-super-vectorize
// input: 2xf32=-7 -8
// input: f32=-2

func.func @main(%arg0: memref<2xf32>, %arg1: f32) {
  affine.for %arg2 = 0 to 2 {
    affine.store %arg1, %arg0[-%arg2 + 1] : memref<2xf32>
  }
  return
}
