// shapefuzz-case: 1
// about: The last loop's `linalg.index` is reduced without a broadcast to all loops
// listed: invalid-ir
// where: `iree-codegen-generic-vectorization`
// upstream: vectorize_sum_of_index.mlir
// origin: 0764d3c40361
// target: iree
// chip: cpu
// depth: module
// culprit: iree-codegen-generic-vectorization
// expect: IREE 3.14.0: invalid-ir in iree-codegen-generic-vectorization
// input: 2x2xi32=[0 0][0 0]
// input: 2xi32=0 0

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<2x2xi32>, %arg1: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x2xi32>) outs(%arg1 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = linalg.index 1 : index
    %2 = arith.index_castui %1 : index to i32
    %3 = arith.minsi %2, %out : i32
    linalg.yield %3 : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
