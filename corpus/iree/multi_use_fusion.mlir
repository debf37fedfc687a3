// shapefuzz-case: 1
// about: A producer with two users is fused into the one that reads only half of it
// same-cause: multi_use_producer_partly_written.mlir
// origin: e5ab194e855a
// target: iree
// chip: gfx942
// depth: dispatches
// culprit: iree-dispatch-creation-fuse-multi-use-elementwise-producer
// expect: IREE 3.14.0: pass
// expect: IREE 3.6.0: wrong-result in iree-dispatch-creation-fuse-multi-use-elementwise-producer
// input: 12xf32=9 -10 -8 -6 8 5 6 -3 -4 -2 11 -5
// input: 12xf32=3 -11 -10 4 11 8 -7 -3 7 -5 2 5

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (d0 * 2)>
func.func @main(%arg0: tensor<12xf32>, %arg1: tensor<12xf32>) -> (tensor<12xf32>, tensor<6xf32>) {
  %0:2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} outs(%arg0, %arg1 : tensor<12xf32>, tensor<12xf32>) {
  ^bb0(%out: f32, %out_0: f32):
    %cst = arith.constant 3.000000e+00 : f32
    linalg.yield %cst, %out_0 : f32, f32
  } -> (tensor<12xf32>, tensor<12xf32>)
  %1 = tensor.empty() : tensor<6xf32>
  %2 = linalg.generic {indexing_maps = [#map1, #map], iterator_types = ["parallel"]} ins(%0#0 : tensor<12xf32>) outs(%1 : tensor<6xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<6xf32>
  return %0#1, %2 : tensor<12xf32>, tensor<6xf32>
}
