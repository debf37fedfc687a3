// shapefuzz-case: 1
// about: A pad whose value depends on the index
// listed: crash
// where: `iree-codegen-gpu-combine-layout-transformation`
// target: iree
// chip: gfx942
// depth: module
// culprit: pattern iree_compiler::FoldPadOpIntoMapStorePattern
// expect: IREE 3.14.0: crash in iree-codegen-gpu-combine-layout-transformation
// input: 3x16xi8=1

func.func @main(%arg0: tensor<3x16xi8>) -> tensor<4x16xi8> {
  %padded = tensor.pad %arg0 low[1, 0] high[0, 0] {
  ^bb0(%arg1: index, %arg2: index):
    %0 = arith.index_cast %arg2 : index to i8
    tensor.yield %0 : i8
  } : tensor<3x16xi8> to tensor<4x16xi8>
  return %padded : tensor<4x16xi8>
}
