// shapefuzz-case: 1
// about: Padding a matmul with a result dim that neither input has divides by zero
// listed: crash
// where: `iree-codegen-gpu-pad-operands`
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-gpu-pad-operands
// expect: IREE 3.14.0: crash in iree-codegen-gpu-pad-operands
// input: 2x2xf32=1
// input: 2x2xf32=1

func.func @main(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> tensor<4x2x2xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x2x2xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x2x2xf32>) -> tensor<4x2x2xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(b, i, j, k) -> (i, k)>, affine_map<(b, i, j, k) -> (k, j)>, affine_map<(b, i, j, k) -> (b, i, j)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%a, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%init : tensor<4x2x2xf32>) {
  ^bb0(%x: f32, %y: f32, %out: f32):
    %1 = arith.mulf %x, %y : f32
    %2 = arith.addf %out, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<4x2x2xf32>
  return %0 : tensor<4x2x2xf32>
}
