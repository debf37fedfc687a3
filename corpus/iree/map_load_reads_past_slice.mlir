// shapefuzz-case: 1
// about: A pad of a slice reads the source beyond the slice in place of the padding
// listed: wrong-pass
// where: `iree-codegen-combine-source-layout-transformation`, `FoldConsumerRelayoutIntoMapLoadPattern`
// origin: 875a5535f1a4
// target: iree
// passes: builtin.module(func.func(iree-codegen-combine-source-layout-transformation{test-combine-non-complex-chains=true}))
// function: nested_transpose_generic_blocks_mapload
// culprit: pattern iree_compiler::FoldConsumerRelayoutIntoMapLoadPattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-combine-source-layout-transformation
// input: 2xf32=1 1
// input: f32=0

func.func @nested_transpose_generic_blocks_mapload(%arg0: memref<2xf32>, %arg1: f32) -> tensor<2xf32> {
  %0 = "iree_codegen.load_from_buffer"(%arg0) : (memref<2xf32>) -> tensor<2xf32>
  %extracted_slice = tensor.extract_slice %0[0] [1] [1] : tensor<2xf32> to tensor<1xf32>
  %padded = tensor.pad %extracted_slice low[0] high[1] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : f32
  } : tensor<1xf32> to tensor<2xf32>
  return %padded : tensor<2xf32>
}
