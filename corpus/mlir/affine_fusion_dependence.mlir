// shapefuzz-case: 1
// about: The consumer's store moves before the producer's load
// listed: wrong-run
// where: `affine-loop-fusion`
// report: https://github.com/llvm/llvm-project/issues/212032
// needs: affine\.(load|store).*\[.*[-+*]
// origin: 5972ebcf3f9e
// target: transforms
// passes: builtin.module(affine-loop-fusion)
// culprit: affine-loop-fusion
// expect: MLIR 22.1.8: wrong-result in affine-loop-fusion
// input: 2xi32=-13 20
// input: i32=-15
// input: i32=2

func.func @main(%arg0: memref<2xi32>, %arg1: memref<i32>, %arg2: i32) {
  affine.for %arg3 = 0 to 2 {
    %0 = affine.load %arg1[] : memref<i32>
    %1 = arith.addi %arg2, %0 : i32
    affine.store %1, %arg0[-%arg3 + 1] : memref<2xi32>
  }
  affine.for %arg3 = 0 to 2 {
    %0 = affine.load %arg0[%arg3] : memref<2xi32>
    affine.store %0, %arg1[] : memref<i32>
  }
  return
}
