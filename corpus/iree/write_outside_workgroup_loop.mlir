// shapefuzz-case: 1
// about: A write is left outside the workgroup loop. Programs of several kinds get this message
// listed: refusal
// where: `iree-codegen-verify-workgroup-distribution`
// origin: 3222eee62ed9
// target: iree
// chip: gfx1100
// depth: module
// culprit: iree-codegen-verify-workgroup-distribution
// expect: IREE 3.14.0: compile-failure in iree-codegen-verify-workgroup-distribution
// input: 3x2xf16=[0 0][0 0][0 0]
// input: 2x2x2xf16=[[0 0][0 0]][[0 0][0 0]]
// input: 2x2xf32=[0 0][0 0]

#map = affine_map<(d0, d1, d2, d3) -> (d1 + d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
func.func @main(%arg0: tensor<3x2xf16>, %arg1: tensor<2x2x2xf16>, %arg2: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %arg1 : tensor<3x2xf16>, tensor<2x2x2xf16>) outs(%arg2 : tensor<2x2xf32>) {
  ^bb0(%in: f16, %in_0: f16, %out: f32):
    %1 = arith.extf %in : f16 to f32
    %2 = arith.addf %out, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
