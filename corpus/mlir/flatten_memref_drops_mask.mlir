// shapefuzz-case: 1
// about: A flattened transfer loses its mask
// listed: wrong-run
// where: `flatten-memref`
// needs: [<x]i1>
// origin: 013535d34a81
// target: transforms
// passes: builtin.module(flatten-memref)
// culprit: pattern MemRefRewritePattern
// expect: MLIR 22.1.8: wrong-result in flatten-memref
// input: 1x1xi32=[1]
// input: 1xi1=0
// input: i32=0
// input: index=0

func.func @main(%arg0: memref<1x1xi32>, %arg1: vector<1xi1>, %arg2: i32, %arg3: index) -> vector<1xi32> {
  %0 = vector.transfer_read %arg0[%arg3, %arg3], %arg2, %arg1 {in_bounds = [true]} : memref<1x1xi32>, vector<1xi32>
  return %0 : vector<1xi32>
}
