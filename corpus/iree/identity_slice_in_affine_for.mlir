// shapefuzz-case: 1
// about: With `fold-identity-slices`, an insert into the dynamic `iter_arg` of an `affine.for`
// listed: crash
// where: `iree-codegen-optimize-tensor-insert-extract-slices`
// contrived: IREE makes no `affine.for`
// origin: d9cebe5ed66b
// target: iree
// passes: builtin.module(func.func(iree-codegen-optimize-tensor-insert-extract-slices{fold-identity-slices=true}))
// culprit: pattern iree_compiler::CastLikeInsertSliceOpFolder
// expect: IREE 3.14.0: crash in iree-codegen-optimize-tensor-insert-extract-slices
// input: 3xi32=19 11 6
// input: 1xi32=15

func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<1xi32>) -> tensor<?xi32> {
  %0 = affine.for %arg2 = 0 to 1 iter_args(%arg3 = %arg0) -> (tensor<?xi32>) {
    %inserted_slice = tensor.insert_slice %arg1 into %arg3[0] [1] [1] : tensor<1xi32> into tensor<?xi32>
    affine.yield %inserted_slice : tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}
