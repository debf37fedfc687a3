// shapefuzz-case: 1
// about: On gfx950, a matmul operand that is a slice with a step in its last dim is loaded to LDS as if it were contiguous
// listed: wrong-gpu
// where: `iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds`
// needs: extract_slice.*\] \[([0-9]+, )*([2-9]|[1-9][0-9]+)(, 1)*\] :
// origin: 604cd351180c
// target: iree
// chip: gfx950
// depth: module
// culprit: iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds
// expect: IREE 3.14.0: wrong-result in iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds
// input: 2x16xf16=[1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16][17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32]
// input: 2x32xf32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: 32x8xf16=[1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1]

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @main(%arg0: tensor<2x16xf16>, %arg1: tensor<2x32xf32>, %arg2: tensor<32x8xf16>) -> tensor<2x32xf32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 0] [2, 8] [1, 2] : tensor<2x16xf16> to tensor<2x8xf16>
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%extracted_slice, %arg2 : tensor<2x8xf16>, tensor<32x8xf16>) outs(%arg1 : tensor<2x32xf32>) {
  ^bb0(%in: f16, %in_0: f16, %out: f32):
    %1 = arith.extf %in : f16 to f32
    %2 = arith.extf %in_0 : f16 to f32
    %3 = arith.mulf %1, %2 : f32
    %4 = arith.addf %out, %3 : f32
    linalg.yield %4 : f32
  } -> tensor<2x32xf32>
  return %0 : tensor<2x32xf32>
}
