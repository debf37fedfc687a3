// shapefuzz-case: 1
// about: Any convolution's body becomes a multiply and an add
// listed: wrong-gpu
// where: `iree-codegen-convolution-to-igemm`
// target: iree
// chip: gfx942
// depth: module
// culprit: pattern iree_compiler::IREE::LinalgExt::ConvertConvGeneric
// needs: arith\.(max|min|sub|and|or|xor|div|neg)|math\.|linalg\.pooling
// expect: IREE 3.14.0: wrong-result in iree-codegen-convolution-to-igemm
// input: 17x16xf32=2
// input: 2x16x16xf32=3
// input: 16x16xf32=0

func.func @main(%image: tensor<17x16xf32>, %filter: tensor<2x16x16xf32>, %init: tensor<16x16xf32>) -> tensor<16x16xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(w, f, k, c) -> (w + k, c)>, affine_map<(w, f, k, c) -> (k, c, f)>, affine_map<(w, f, k, c) -> (w, f)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%image, %filter : tensor<17x16xf32>, tensor<2x16x16xf32>) outs(%init : tensor<16x16xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %1 = arith.addf %a, %b : f32
    %2 = arith.maximumf %out, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<16x16xf32>
  return %0 : tensor<16x16xf32>
}
