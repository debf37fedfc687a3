// shapefuzz-case: 1
// about: The producer moves past a load that reads its result through a view
// listed: wrong-run
// where: `affine-loop-fusion`
// report: https://github.com/llvm/llvm-project/pull/213413
// needs: memref\.(subview|cast|expand_shape|collapse_shape)
// origin: 14892daf0cde
// target: transforms
// passes: builtin.module(affine-loop-fusion)
// culprit: affine-loop-fusion
// expect: MLIR 22.1.8: wrong-result in affine-loop-fusion
// input: i32=0
// input: i32=0
// input: i32=0
// input: i32=1

func.func @main(%arg0: memref<i32>, %arg1: memref<i32>, %arg2: memref<i32>, %arg3: i32) -> i32 {
  affine.for %arg4 = 0 to 1 {
    affine.store %arg3, %arg0[] : memref<i32>
    affine.store %arg3, %arg2[] : memref<i32>
  }
  %subview = memref.subview %arg2[] [] [] : memref<i32> to memref<i32, strided<[]>>
  %0 = affine.load %subview[] : memref<i32, strided<[]>>
  affine.for %arg4 = 0 to 1 {
    %1 = affine.load %arg0[] : memref<i32>
    affine.store %1, %arg1[] : memref<i32>
  }
  return %0 : i32
}
