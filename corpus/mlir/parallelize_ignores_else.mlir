// shapefuzz-case: 1
// about: An access in the `else` of an `affine.if` is taken to run under its condition, so a dependence is missed
// listed: wrong-read
// where: `affine-parallelize`
// origin: 94e3ea574f16
// target: transforms
// passes: builtin.module(func.func(affine-parallelize))
// culprit: affine-parallelize
// expect: MLIR 22.1.8: wrong-result in affine-parallelize
// input: i32=0
// input: i32=1
// input: i32=0

#set = affine_set<(d0) : (-d0 + 1 >= 0)>
func.func @main(%arg0: memref<i32>, %arg1: i32, %arg2: i32) {
  affine.for %arg3 = 0 to 3 step 2 {
    affine.if #set(%arg3) {
      affine.store %arg2, %arg0[] : memref<i32>
    } else {
      affine.store %arg1, %arg0[] : memref<i32>
    }
  }
  return
}
