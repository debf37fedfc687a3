// shapefuzz-case: 1
// about: With `--iree-codegen-emit-pipeline-constraints`, a small batch matmul
// listed: crash
// where: `iree-codegen-insert-smt-constraints`
// origin: 89defed082dc
// target: iree
// chip: gfx950
// depth: module
// iree-flag: --iree-codegen-emit-pipeline-constraints=true
// culprit: iree-codegen-insert-smt-constraints
// expect: IREE 3.14.0: crash in iree-codegen-insert-smt-constraints
// input: 2x2x2xf32=[[4 -2][2 -3]][[-10 1][-7 -8]]
// input: 2x2x2xf32=[[6 1][-4 -2]][[10 2][-11 8]]
// input: 2x2x2xf32=[[11 9][-5 -6]][[-1 -9][8 5]]

#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
func.func @main(%arg0: tensor<2x2x2xf32>, %arg1: tensor<2x2x2xf32>, %arg2: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction", "parallel"]} ins(%arg0, %arg1 : tensor<2x2x2xf32>, tensor<2x2x2xf32>) outs(%arg2 : tensor<2x2x2xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %1 = arith.mulf %in, %in_0 : f32
    %2 = arith.addf %out, %1 : f32
    linalg.yield %2 : f32
  } -> tensor<2x2x2xf32>
  return %0 : tensor<2x2x2xf32>
}
