// shapefuzz-case: 1
// about: A transfer on a tensor
// listed: crash
// where: `flatten-memref`
// origin: 63eea1ef6d16
// target: transforms
// passes: builtin.module(flatten-memref)
// culprit: pattern MemRefRewritePattern
// expect: MLIR 22.1.8: crash in flatten-memref
// input: 1x2xi32=[0 0]
// input: i32=0
// input: index=0

func.func @main(%arg0: tensor<1x2xi32>, %arg1: i32, %arg2: index) -> vector<1x1xi32> {
  %0 = vector.transfer_read %arg0[%arg2, %arg2], %arg1 {in_bounds = [true, true]} : tensor<1x2xi32>, vector<1x1xi32>
  return %0 : vector<1x1xi32>
}
