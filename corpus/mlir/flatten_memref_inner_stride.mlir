// shapefuzz-case: 1
// about: A transfer along a dim with a stride above 1 becomes contiguous
// listed: wrong-run
// where: `flatten-memref`
// origin: 1b7433b45735
// target: transforms
// passes: builtin.module(flatten-memref)
// culprit: pattern MemRefRewritePattern
// expect: MLIR 22.1.8: wrong-result in flatten-memref
// input: 1x3xi32=[0 0 0]
// input: index=0
// input: 2xi32=1 1

func.func @main(%arg0: memref<1x3xi32>, %arg1: index, %arg2: vector<2xi32>) {
  %subview = memref.subview %arg0[0, 0] [1, 2] [1, 2] : memref<1x3xi32> to memref<1x2xi32, strided<[3, 2]>>
  vector.transfer_write %arg2, %subview[%arg1, %arg1] {in_bounds = [true]} : vector<2xi32>, memref<1x2xi32, strided<[3, 2]>>
  return
}
