// shapefuzz-case: 1
// about: The op inside a `vector.mask` is rewritten as if it stood alone
// listed: invalid-ir
// where: `iree-codegen-vector-transfer-lowering`, `iree-llvmgpu-vector-lowering` and others
// upstream: rewrite_inside_vector_mask.mlir
// says: 'vector.mask' op expects
// origin: 413a5716a9e6
// target: iree
// passes: builtin.module(func.func(iree-codegen-vector-transfer-lowering))
// culprit: pattern MaterializeTransferMask
// expect: IREE 3.14.0: invalid-ir in iree-codegen-vector-transfer-lowering
// input: 1x1xf32=[0]
// input: 1xf32=0
// input: 1xi1=0
// input: 1xf32=0
// input: index=0

func.func @main(%arg0: memref<1x1xf32>, %arg1: memref<1xf32>, %arg2: vector<1xi1>, %arg3: vector<1xf32>, %arg4: index) -> memref<1x1xf32, strided<[1, 1]>> {
  %transpose = memref.transpose %arg0 (d0, d1) -> (d0, d1) : memref<1x1xf32> to memref<1x1xf32, strided<[1, 1]>>
  vector.mask %arg2 { vector.transfer_write %arg3, %arg1[%arg4] : vector<1xf32>, memref<1xf32> } : vector<1xi1>
  return %transpose : memref<1x1xf32, strided<[1, 1]>>
}
