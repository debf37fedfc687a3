// shapefuzz-case: 1
// about: A sum of negated values: "failed to get neutral element"
// listed: refusal
// where: `iree-codegen-gpu-apply-tiling-level`, `iree-codegen-gpu-pack-partial-reductions`
// origin: 084af0727407
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-gpu-apply-tiling-level
// culprit: iree-codegen-gpu-pack-partial-reductions
// expect: IREE 3.14.0: compile-failure in iree-codegen-gpu-apply-tiling-level
// input: 64xf32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: f32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<64xf32>, %arg1: tensor<f32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<64xf32>) outs(%arg1 : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %1 = arith.negf %in : f32
    %2 = arith.addf %1, %out : f32
    linalg.yield %2 : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
