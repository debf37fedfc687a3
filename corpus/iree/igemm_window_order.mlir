// shapefuzz-case: 1
// about: The image and the filter get their reduction dims in different orders. With equal sizes the IR verifies, and the result is wrong
// listed: invalid-ir
// where: `iree-codegen-convolution-to-igemm`
// target: iree
// chip: gfx1100
// depth: module
// culprit: pattern iree_compiler::IREE::LinalgExt::ConvertConvGeneric
// expect: IREE 3.14.0: invalid-ir in iree-codegen-convolution-to-igemm

func.func @main(%image: tensor<2x6x11x2xf16>, %filter: tensor<3x2x28x2xf16>) -> tensor<2x3x2x28xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x3x2x28xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x3x2x28xf32>) -> tensor<2x3x2x28xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(n, h, w, f, q, c, p) -> (n, h * 2 + p, w * 3 + q * 2, c)>, affine_map<(n, h, w, f, q, c, p) -> (q, p, f, c)>, affine_map<(n, h, w, f, q, c, p) -> (n, h, w, f)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%image, %filter : tensor<2x6x11x2xf16>, tensor<3x2x28x2xf16>) outs(%init : tensor<2x3x2x28xf32>) {
  ^bb0(%a: f16, %b: f16, %out: f32):
    %1 = arith.extf %a : f16 to f32
    %2 = arith.extf %b : f16 to f32
    %3 = arith.mulf %1, %2 : f32
    %4 = arith.addf %out, %3 : f32
    linalg.yield %4 : f32
  } -> tensor<2x3x2x28xf32>
  return %0 : tensor<2x3x2x28xf32>
}
