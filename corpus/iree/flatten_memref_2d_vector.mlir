// shapefuzz-case: 1
// about: A 2-D vector is transferred from the 1-D memref
// listed: invalid-ir
// where: `iree-codegen-decompose-memrefs`
// culprit: pattern FlattenVectorTransferRead
// upstream: flatten_memref_2d_vector.mlir
// origin: 28addf995982
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-memrefs))
// culprit: pattern FlattenVectorTransferWrite
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-memrefs
// input: 1x1xi32=[-6]
// input: 1x1xi32=[-1]
// input: i32=1
// input: index=3

func.func @main(%arg0: memref<1x1xi32>, %arg1: memref<1x1xi32>, %arg2: i32, %arg3: index) {
  %0 = vector.transfer_read %arg0[%arg3, %arg3], %arg2 : memref<1x1xi32>, vector<1x1xi32>
  vector.transfer_write %0, %arg1[%arg3, %arg3] : vector<1x1xi32>, memref<1x1xi32>
  return
}
