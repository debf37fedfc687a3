// shapefuzz-case: 1
// about: A producer that updates a memref in place runs twice
// listed: wrong-run
// where: `affine-loop-fusion`
// report: https://github.com/llvm/llvm-project/issues/210490
// needs: affine\.load (%[a-z0-9_]+\[[^]]*\]).*[[:space:]].*[[:space:]] *affine\.store %[a-z0-9_]+, \1
// origin: 9c02e7296d16
// target: transforms
// passes: builtin.module(affine-loop-fusion)
// culprit: affine-loop-fusion
// expect: MLIR 22.1.8: wrong-result in affine-loop-fusion
// input: f32=0
// input: f32=0
// input: f32=1

func.func @main(%arg0: memref<f32>, %arg1: memref<f32>, %arg2: f32) {
  affine.for %arg3 = 0 to 1 {
    %0 = affine.load %arg0[] : memref<f32>
    %1 = arith.addf %arg2, %0 : f32
    affine.store %1, %arg0[] : memref<f32>
  }
  affine.for %arg3 = 0 to 1 {
    affine.for %arg4 = 0 to 1 {
      %0 = affine.load %arg0[] : memref<f32>
      affine.store %0, %arg1[] : memref<f32>
    }
  }
  return
}
