// shapefuzz-case: 1
// about: A matmul of unsigned bytes gets the signed matrix instruction
// listed: wrong-gpu
// where: `iree-codegen-gpu-pack-to-intrinsics`, as `iree-llvmgpu-select-lowering-strategy` tells it to
// target: iree
// chip: gfx1100
// depth: module
// culprit: pattern iree_compiler::ConvertToMultiMma
// needs: extui|cast_unsigned
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-pack-to-intrinsics
// input: 16x16xi8=-1
// input: 16x16xi8=1
// input: 16x16xi32=0

func.func @main(%a: tensor<16x16xi8>, %b: tensor<16x16xi8>, %init: tensor<16x16xi32>) -> tensor<16x16xi32> {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<16x16xi8>, tensor<16x16xi8>) outs(%init : tensor<16x16xi32>) -> tensor<16x16xi32>
  return %0 : tensor<16x16xi32>
}
