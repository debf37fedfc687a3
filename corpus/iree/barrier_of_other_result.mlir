// shapefuzz-case: 1
// about: With aggressive fusion of generics that have two results, a compute barrier gets a value of another type than its result
// listed: invalid-ir
// where: `iree-dispatch-creation-fuse-encoding-ops-into-dispatch-regions-pass`
// origin: 4fee85f7231f
// target: iree
// chip: cpu
// depth: dispatches
// iree-flag: --iree-dispatch-creation-enable-aggressive-fusion=true
// culprit: pattern iree_compiler::IREE::Flow::DispatchRegionDropUnusedResults
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-fuse-encoding-ops-into-dispatch-regions-pass
// input: 2xf32=-5 1
// input: 2xf32=-2 -6
// input: 2xi32=5 16
// input: i1=0
// input: 2xi32=-2 17
// input: i32=1260302380

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>, %arg2: tensor<2xi32>, %arg3: i1, %arg4: tensor<2xi32>, %arg5: i32) -> (tensor<2xi32>, tensor<2xf32>, tensor<2xi32>) {
  %0 = linalg.fill ins(%arg5 : i32) outs(%arg4 : tensor<2xi32>) -> tensor<2xi32>
  %1:2 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xf32>) outs(%arg1, %0 : tensor<2xf32>, tensor<2xi32>) {
  ^bb0(%in: f32, %out: f32, %out_0: i32):
    %3 = arith.select %arg3, %in, %out : f32
    linalg.yield %3, %out_0 : f32, i32
  } -> (tensor<2xf32>, tensor<2xi32>)
  %2:2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} outs(%1#0, %arg2 : tensor<2xf32>, tensor<2xi32>) {
  ^bb0(%out: f32, %out_0: i32):
    linalg.yield %out, %arg5 : f32, i32
  } -> (tensor<2xf32>, tensor<2xi32>)
  return %1#1, %2#0, %2#1 : tensor<2xi32>, tensor<2xf32>, tensor<2xi32>
}
