// shapefuzz-case: 1
// about: A scaled matmul whose two operands are one computed tensor, on gfx950
// listed: refusal
// where: `iree-codegen-absorb-swizzle-hint-to-alloc`
// origin: 61ccf53f4da6
// target: iree
// chip: gfx950
// depth: module
// culprit: iree-codegen-absorb-swizzle-hint-to-alloc
// expect: IREE 3.14.0: compile-failure in iree-codegen-absorb-swizzle-hint-to-alloc
// input: 2x2x2xi4=[[0 0][0 0]][[0 0][0 0]]
// input: 2x2xf8E8M0FNU=[5.877472e-39 5.877472e-39][5.877472e-39 5.877472e-39]
// input: 2x2xf8E8M0FNU=[5.877472e-39 5.877472e-39][5.877472e-39 5.877472e-39]
// input: 2x2xf32=[0 0][0 0]
// input: 2x2x2xf4E2M1FN=[[0 0][0 0]][[0 0][0 0]]

#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d1, d2, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d2)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d1, d2)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1)>
func.func @main(%arg0: tensor<2x2x2xi4>, %arg1: tensor<2x2xf8E8M0FNU>, %arg2: tensor<2x2xf8E8M0FNU>, %arg3: tensor<2x2xf32>, %arg4: tensor<2x2x2xf4E2M1FN>) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2x2xi4>) outs(%arg4 : tensor<2x2x2xf4E2M1FN>) {
  ^bb0(%in: i4, %out: f4E2M1FN):
    %2 = arith.bitcast %in : i4 to f4E2M1FN
    linalg.yield %2 : f4E2M1FN
  } -> tensor<2x2x2xf4E2M1FN>
  %1 = linalg.generic {indexing_maps = [#map1, #map2, #map3, #map4, #map5], iterator_types = ["parallel", "parallel", "reduction", "reduction"]} ins(%0, %0, %arg1, %arg2 : tensor<2x2x2xf4E2M1FN>, tensor<2x2x2xf4E2M1FN>, tensor<2x2xf8E8M0FNU>, tensor<2x2xf8E8M0FNU>) outs(%arg3 : tensor<2x2xf32>) {
  ^bb0(%in: f4E2M1FN, %in_0: f4E2M1FN, %in_1: f8E8M0FNU, %in_2: f8E8M0FNU, %out: f32):
    %2 = arith.scaling_extf %in, %in_1 : f4E2M1FN, f8E8M0FNU to f32
    %3 = arith.scaling_extf %in_0, %in_2 : f4E2M1FN, f8E8M0FNU to f32
    %4 = arith.mulf %2, %3 : f32
    %5 = arith.addf %out, %4 : f32
    linalg.yield %5 : f32
  } -> tensor<2x2xf32>
  return %1 : tensor<2x2xf32>
}
