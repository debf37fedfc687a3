// shapefuzz-case: 1
// about: The `im2col` op's `input_k_perm` swaps the channel and the window position
// listed: wrong-gpu
// where: `iree-codegen-convolution-to-igemm`
// target: iree
// chip: gfx942
// depth: module
// culprit: pattern iree_compiler::IREE::LinalgExt::ConvertConvGeneric
// needs: arith\.mul[fi] .*: b?[fi][0-9]|linalg\.conv
// expect: IREE 3.14.0: wrong-result in iree-codegen-convolution-to-igemm

func.func @main(%image: tensor<2x2x4xf32>, %filter: tensor<4x3x2xf32>, %init: tensor<2x2x4xf32>) -> tensor<2x2x4xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(h, w, f, c, k) -> (c, h, w + k)>, affine_map<(h, w, f, c, k) -> (f, k, c)>, affine_map<(h, w, f, c, k) -> (h, w, f)>], iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%image, %filter : tensor<2x2x4xf32>, tensor<4x3x2xf32>) outs(%init : tensor<2x2x4xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %1 = arith.mulf %a, %b : f32
    %2 = arith.addf %out, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<2x2x4xf32>
  return %0 : tensor<2x2x4xf32>
}
