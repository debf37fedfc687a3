// shapefuzz-case: 1
// about: Making the subview more static changes its rank
// same-cause: subview_wrong_dropped_dim.mlir
// origin: 8d6c389cfefd
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern OpWithOffsetSizesAndStridesConstantArgumentFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: index=1
// input: 1xi32=0
// input: 1x1x1xi32=[[0]]
// input: index=0

func.func @main(%arg0: index, %arg1: vector<1xi32>, %arg2: memref<1x1x1xi32>, %arg3: index) {
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg2[0, 0, 0] [1, 1, 1] [%arg0, %c1, %arg0] : memref<1x1x1xi32> to memref<1xi32, strided<[?]>>
  vector.transfer_write %arg1, %subview[%arg3] {in_bounds = [true]} : vector<1xi32>, memref<1xi32, strided<[?]>>
  return
}
