// shapefuzz-case: 1
// about: The CPU's tile size does not fit a map with `floordiv 3`
// listed: refusal
// report: https://github.com/iree-org/iree/issues/20824
// where: `iree-llvmcpu-tile-and-fuse-producer-consumer`
// origin: af60375233b6
// target: iree
// chip: cpu
// depth: module
// culprit: iree-llvmcpu-tile-and-fuse-producer-consumer
// expect: IREE 3.14.0: compile-failure in iree-llvmcpu-tile-and-fuse-producer-consumer
// input: 22xf32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: 66xf32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0

#map = affine_map<(d0) -> (d0 floordiv 3)>
#map1 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<22xf32>, %arg1: tensor<66xf32>) -> tensor<66xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg0 : tensor<22xf32>) outs(%arg1 : tensor<66xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<66xf32>
  return %0 : tensor<66xf32>
}
