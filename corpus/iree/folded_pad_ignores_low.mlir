// shapefuzz-case: 1
// about: A pad is folded into a `map_store` that does not move the source by the low padding
// same-cause: fused_pad_ignores_low.mlir
// origin: 350004abcb2c
// target: iree
// passes: builtin.module(func.func(iree-codegen-combine-result-layout-transformation))
// culprit: pattern iree_compiler::FoldPadOpIntoMapStorePattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-combine-result-layout-transformation
// input: 1xi32=0
// input: 2xi32=0 0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: memref<2xi32>, %arg2: i32) {
  %padded = tensor.pad %arg0 low[1] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg2 : i32
  } : tensor<1xi32> to tensor<2xi32>
  "iree_codegen.store_to_buffer"(%padded, %arg1) : (tensor<2xi32>, memref<2xi32>) -> ()
  return
}
