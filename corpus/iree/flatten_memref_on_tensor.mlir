// shapefuzz-case: 1
// about: A transfer on a tensor
// listed: crash
// where: `iree-codegen-decompose-memrefs`
// culprit: pattern FlattenVectorTransferWrite
// upstream: flatten_memref_on_tensor.mlir
// origin: 5edb5ed79120
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-memrefs))
// culprit: pattern FlattenVectorTransferRead
// expect: IREE 3.14.0: crash in iree-codegen-decompose-memrefs
// input: 1x1xf32=[7]
// input: f32=-1
// input: index=-73
// input: index=2

func.func @main(%arg0: tensor<1x1xf32>, %arg1: f32, %arg2: index, %arg3: index) -> vector<1x1xf32> {
  %0 = vector.transfer_read %arg0[%arg2, %arg3], %arg1 {in_bounds = [true, false]} : tensor<1x1xf32>, vector<1x1xf32>
  return %0 : vector<1x1xf32>
}
