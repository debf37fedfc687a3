// shapefuzz-case: 1
// about: A subgroup reduction whose input map has a `mod` gets a negative pad
// listed: invalid-ir
// where: `iree-codegen-gpu-apply-padding-level`
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-gpu-apply-padding-level
// expect: IREE 3.14.0: invalid-ir in iree-codegen-gpu-apply-padding-level
// input: 3xf32=1
// input: 128xf32=1

func.func @main(%a: tensor<3xf32>, %b: tensor<128xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 3)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%a, %b : tensor<3xf32>, tensor<128xf32>) outs(%init : tensor<f32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %1 = arith.subf %x, %y : f32
    %2 = arith.addf %1, %out : f32
    linalg.yield %2 : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
