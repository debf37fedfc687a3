// shapefuzz-case: 1
// about: An `unrealized_conversion_cast` is left, as for a gather from a gather. Programs of several kinds get this message
// listed: refusal
// where: `iree-hal-serialize-target-executables`
// origin: fab3f5510249
// target: iree
// chip: gfx1201
// depth: module
// culprit: iree-hal-serialize-target-executables
// expect: IREE 3.14.0: compile-failure in iree-hal-serialize-target-executables
// input: 2xi32=0 0
// input: 2x2xf32=[0 0][0 0]
// input: 2xf32=0 0
// input: 2xf32=0 0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2x2xf32>, %arg2: tensor<2xf32>, %arg3: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg3 : tensor<2xf32>) {
  ^bb0(%out: f32):
    %2 = linalg.index 0 : index
    %extracted = tensor.extract %arg1[%2, %c0] : tensor<2x2xf32>
    linalg.yield %extracted : f32
  } -> tensor<2xf32>
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi32>) outs(%arg2 : tensor<2xf32>) {
  ^bb0(%in: i32, %out: f32):
    %2 = arith.index_cast %in : i32 to index
    %extracted = tensor.extract %0[%2] : tensor<2xf32>
    linalg.yield %extracted : f32
  } -> tensor<2xf32>
  return %1 : tensor<2xf32>
}
