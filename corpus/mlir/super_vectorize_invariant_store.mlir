// shapefuzz-case: 1
// about: A store to a fixed address becomes a broadcasting write
// listed: invalid-ir
// where: `affine-super-vectorize`
// report: https://github.com/llvm/llvm-project/pull/184618
// origin: 4e75d81cd8ce
// target: transforms
// passes: builtin.module(func.func(affine-super-vectorize{virtual-vector-size=2}))
// culprit: affine-super-vectorize
// expect: MLIR 22.1.8: invalid-ir in affine-super-vectorize
// input: i32=0
// input: i32=0

func.func @main(%arg0: memref<i32>, %arg1: i32) {
  affine.for %arg2 = 0 to 1 {
    affine.store %arg1, %arg0[] : memref<i32>
  }
  return
}
