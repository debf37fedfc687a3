// shapefuzz-case: 1
// about: A slice is folded into the write that made its source, without its step
// listed: wrong-pass
// found: in the source
// where: `iree-codegen-optimize-tensor-insert-extract-slices`, `FoldExtractSliceIntoTransferWrite`
// origin: 5bc5b14e617d
// target: iree
// passes: builtin.module(func.func(iree-codegen-optimize-tensor-insert-extract-slices))
// culprit: pattern FoldExtractSliceIntoTransferWrite
// expect: IREE 3.14.0: wrong-result in iree-codegen-optimize-tensor-insert-extract-slices
// input: 3xi32=1 2 3
// input: index=0

func.func @main(%arg0: vector<3xi32>, %arg1: index) -> tensor<2xi32> {
  %0 = tensor.empty() : tensor<3xi32>
  %1 = vector.transfer_write %arg0, %0[%arg1] {in_bounds = [true]} : vector<3xi32>, tensor<3xi32>
  %extracted_slice = tensor.extract_slice %1[0] [2] [2] : tensor<3xi32> to tensor<2xi32>
  return %extracted_slice : tensor<2xi32>
}
