// shapefuzz-case: 1
// about: A filter that is a strided slice is copied to LDS, and its collapse keeps the global memory space
// listed: invalid-ir
// where: `iree-codegen-iree-comprehensive-bufferize`
// report: https://github.com/iree-org/iree/issues/23540
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-iree-comprehensive-bufferize
// expect: IREE 3.14.0: invalid-ir in iree-codegen-iree-comprehensive-bufferize
// input: 12x8xf16=1
// input: 8x6x8xf16=1
// input: 8x4xf32=0

func.func @main(%image: tensor<12x8xf16>, %a: tensor<8x6x8xf16>, %init: tensor<8x4xf32>) -> tensor<8x4xf32> {
  %filter = tensor.extract_slice %a[0, 0, 0] [8, 3, 8] [1, 2, 1] : tensor<8x6x8xf16> to tensor<8x3x8xf16>
  %0 = linalg.generic {indexing_maps = [affine_map<(f, x, w, c) -> (x * 3 + w, c)>, affine_map<(f, x, w, c) -> (f, w, c)>, affine_map<(f, x, w, c) -> (f, x)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%image, %filter : tensor<12x8xf16>, tensor<8x3x8xf16>) outs(%init : tensor<8x4xf32>) {
  ^bb0(%p: f16, %q: f16, %out: f32):
    %1 = arith.extf %p : f16 to f32
    %2 = arith.extf %q : f16 to f32
    %3 = arith.mulf %1, %2 : f32
    %4 = arith.addf %out, %3 : f32
    linalg.yield %4 : f32
  } -> tensor<8x4xf32>
  return %0 : tensor<8x4xf32>
}
