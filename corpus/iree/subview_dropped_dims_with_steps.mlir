// shapefuzz-case: 1
// about: A rank-reducing subview with steps above 1
// listed: crash
// where: `iree-llvmgpu-vector-lowering`, `AccessOpOfSubViewOpFolder`
// upstream: subview_dropped_dims_with_steps.mlir
// origin: dfd103220b12
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-vector-lowering))
// culprit: pattern AccessOpOfSubViewOpFolder
// expect: IREE 3.14.0: crash in iree-llvmgpu-vector-lowering
// input: 1x1xi32=[0]
// input: 1x2x1xi32=[[0][0]]
// input: index=0

func.func @main(%arg0: vector<1x1xi32>, %arg1: memref<1x2x?xi32, strided<[2, 1, 1]>>, %arg2: index) {
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg1[0, 0, %arg2] [1, %c1, 1] [1, 2, 2] : memref<1x2x?xi32, strided<[2, 1, 1]>> to memref<?x1xi32, strided<[2, 2], offset: ?>>
  vector.transfer_write %arg0, %subview[%arg2, %arg2] {in_bounds = [true, true]} : vector<1x1xi32>, memref<?x1xi32, strided<[2, 2], offset: ?>>
  return
}
