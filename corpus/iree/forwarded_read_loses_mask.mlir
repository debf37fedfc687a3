// shapefuzz-case: 1
// about: What a masked write left alone is read without a mask, but still as in bounds
// listed: wrong-pass
// where: `iree-codegen-optimize-tensor-insert-extract-slices`, `FoldTransferRAW`
// origin: 50e44be172c0
// target: iree
// passes: builtin.module(func.func(iree-codegen-optimize-tensor-insert-extract-slices))
// culprit: pattern iree_compiler::FoldTransferRAW
// expect: IREE 3.14.0: wrong-result in iree-codegen-optimize-tensor-insert-extract-slices
// input: 1xi32=0
// input: 2xi32=0 0
// input: 2xi1=0 0
// input: 2xi1=0 0
// input: index=0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: vector<2xi32>, %arg2: vector<2xi1>, %arg3: vector<2xi1>, %arg4: index, %arg5: i32) -> vector<2xi32> {
  %0 = vector.transfer_write %arg1, %arg0[%arg4], %arg3 {in_bounds = [true]} : vector<2xi32>, tensor<1xi32>
  %1 = vector.transfer_read %0[%arg4], %arg5, %arg2 {in_bounds = [true]} : tensor<1xi32>, vector<2xi32>
  return %1 : vector<2xi32>
}
