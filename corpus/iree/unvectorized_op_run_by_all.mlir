// shapefuzz-case: 1
// about: An op with a strided map is not vectorized, and so every thread runs all of it on the same buffers
// listed: wrong-gpu
// where: `iree-llvmgpu-vector-distribute`
// needs: affine_map<\([^)]*\) -> \(.*[a-z0-9] \* [0-9]
// origin: d695cbe52757
// target: iree
// chip: gfx1100
// depth: module
// culprit: iree-llvmgpu-vector-distribute
// expect: IREE 3.14.0: race in iree-llvmgpu-vector-distribute
// input: 3x16xf16=[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1][1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]
// input: 2xf16=0 0
// input: 2xf32=0 0
// input: 16x2xf16=[0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0]

#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0 + d1, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0)>
func.func @main(%arg0: tensor<3x16xf16>, %arg1: tensor<2xf16>, %arg2: tensor<2xf32>, %arg3: tensor<16x2xf16>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<2xf16>) outs(%arg3 : tensor<16x2xf16>) {
  ^bb0(%in: f16, %out: f16):
    linalg.yield %in : f16
  } -> tensor<16x2xf16>
  %1 = linalg.generic {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "reduction", "reduction"]} ins(%arg0, %0 : tensor<3x16xf16>, tensor<16x2xf16>) outs(%arg2 : tensor<2xf32>) {
  ^bb0(%in: f16, %in_0: f16, %out: f32):
    %2 = arith.extf %in : f16 to f32
    %3 = arith.extf %in_0 : f16 to f32
    %4 = arith.mulf %2, %3 : f32
    %5 = arith.addf %out, %4 : f32
    linalg.yield %5 : f32
  } -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
