// shapefuzz-case: 1
// about: A slice moves above a dynamic `expand_shape`, whose source stays dynamic while its result becomes static
// listed: invalid-ir
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `SwapExpandShapeWithSlicePattern`
// origin: c6f035a288d7
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::SwapExpandShapeWithSlicePattern
// expect: IREE 3.14.0: invalid-ir in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: 2xi32=0 0
// input: index=1

func.func @main(%arg0: tensor<?xi32>, %arg1: index) -> tensor<2x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = tensor.empty(%c1) : tensor<?xi32>
  %dim = tensor.dim %0, %c0 : tensor<?xi32>
  %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [2, %dim] : tensor<?xi32> into tensor<2x?xi32>
  %1 = scf.forall (%arg2, %arg3, %arg4) in (1, 1, %arg1) shared_outs(%arg5 = %expanded) -> (tensor<2x?xi32>) {
    %extracted_slice = tensor.extract_slice %expanded[0, %arg3] [2, 1] [1, 1] : tensor<2x?xi32> to tensor<2x1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg5[0, %arg3] [2, 1] [1, 1] : tensor<2x1xi32> into tensor<2x?xi32>
    }
  }
  return %1 : tensor<2x?xi32>
}
