// shapefuzz-case: 1
// about: With `--iree-flow-enable-pad-handling`, a pad by itself is stored without its low padding
// same-cause: fused_pad_ignores_low.mlir
// origin: 55f15c54105c
// target: iree
// chip: gfx90a
// depth: module
// iree-flag: --iree-flow-enable-pad-handling=true
// culprit: pattern iree_compiler::FoldPadOpIntoMapStorePattern
// expect: IREE 3.14.0: race in iree-codegen-gpu-combine-layout-transformation
// input: 2x67xf32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: f32=-1

func.func @main(%arg0: tensor<2x67xf32>, %arg1: f32) -> tensor<2x68xf32> {
  %padded = tensor.pad %arg0 low[0, 1] high[0, 0] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %arg1 : f32
  } : tensor<2x67xf32> to tensor<2x68xf32>
  return %padded : tensor<2x68xf32>
}
