// shapefuzz-case: 1
// about: A nest with a dependence distance of exactly -1 is tiled
// listed: wrong-run
// where: `affine-loop-tile`
// report: https://github.com/llvm/llvm-project/pull/192858
// origin: e2b27b6c9ee6
// target: transforms
// passes: builtin.module(func.func(affine-loop-tile{tile-size=4}))
// culprit: affine-loop-tile
// expect: MLIR 22.1.8: wrong-result in affine-loop-tile
// input: 7x6xf32=[8 11 6 -4 2 -2][-2 -1 9 4 5 10][9 -9 7 -4 4 3][2 -10 -8 10 -10 6][-6 -5 3 -7 1 -11][-3 7 -6 8 1 -9][5 -7 -1 -8 -5 -3]

func.func @main(%arg0: memref<7x6xf32>) {
  affine.for %arg1 = 0 to 5 step 2 {
    affine.for %arg2 = 1 to 6 {
      %0 = affine.load %arg0[-%arg1 + 6, %arg2 - 1] : memref<7x6xf32>
      affine.store %0, %arg0[%arg1, %arg2] : memref<7x6xf32>
    }
  }
  return
}
