// shapefuzz-case: 1
// about: An insert into a tensor from outside the loop is hoisted, so a loop without trips gives that tensor and not its init
// listed: wrong-pass
// found: in the source
// where: `iree-codegen-optimize-tensor-insert-extract-slices`
// origin: 8903e7a08ef2
// target: iree
// passes: builtin.module(func.func(iree-codegen-optimize-tensor-insert-extract-slices))
// culprit: iree-codegen-optimize-tensor-insert-extract-slices
// expect: IREE 3.14.0: wrong-result in iree-codegen-optimize-tensor-insert-extract-slices
// input: 4xi32=0 0 0 0
// input: 4xi32=1 1 1 1
// input: index=0
// input: index=0
// input: index=1

func.func @main(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>, %arg2: index, %arg3: index, %arg4: index) -> tensor<4xi32> {
  %0 = scf.for %arg5 = %arg3 to %arg2 step %arg4 iter_args(%arg6 = %arg0) -> (tensor<4xi32>) {
    %extracted_slice = tensor.extract_slice %arg6[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg1[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %inserted_slice : tensor<4xi32>
  }
  return %0 : tensor<4xi32>
}
