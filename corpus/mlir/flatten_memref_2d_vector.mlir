// shapefuzz-case: 1
// about: A 2-D vector is transferred from the 1-D memref
// listed: invalid-ir
// where: `flatten-memref`
// origin: ce1dedadb56a
// target: transforms
// passes: builtin.module(flatten-memref)
// culprit: pattern MemRefRewritePattern
// expect: MLIR 22.1.8: invalid-ir in flatten-memref
// input: 1x1xi32=[0]
// input: i32=0
// input: index=0

func.func @main(%arg0: memref<1x1xi32>, %arg1: i32, %arg2: index) -> vector<1x1xi32> {
  %0 = vector.transfer_read %arg0[%arg2, %arg2], %arg1 {in_bounds = [true, true]} : memref<1x1xi32>, vector<1x1xi32>
  return %0 : vector<1x1xi32>
}
