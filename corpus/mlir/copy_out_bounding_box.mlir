// shapefuzz-case: 1
// about: The bounding box of a strided write is copied out without being copied in
// listed: wrong-read
// where: `affine-data-copy-generate`
// report: https://github.com/llvm/llvm-project/issues/54994
// origin: 1a60c8bca40b
// target: transforms
// passes: builtin.module(func.func(affine-data-copy-generate))
// culprit: affine-data-copy-generate
// expect: MLIR 22.1.8: wrong-result in affine-data-copy-generate
// input: 3xi32=-13 20 16
// input: i32=3

func.func @main(%arg0: memref<3xi32>, %arg1: i32) {
  affine.for %arg2 = 0 to 3 step 2 {
    affine.store %arg1, %arg0[-%arg2 + 2] : memref<3xi32>
  }
  return
}
