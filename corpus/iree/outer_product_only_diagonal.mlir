// shapefuzz-case: 1
// about: A consumer that reads a reduction along two different dims, as an outer product does, is fused into its tiles, and only the diagonal is computed
// listed: wrong-cpu
// where: `iree-codegen-tile-and-distribute-to-workgroups-using-forall-op`
// needs: ins\((%[a-z0-9_]+), .*\1[ ,]
// origin: c4fc33300e0e
// target: iree
// chip: cpu
// depth: module
// culprit: iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// expect: IREE 3.14.0: wrong-result in iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// input: 2x2xi32=[0 0][0 0]
// input: 2x2xi32=[0 0][0 0]
// input: 2xi32=0 0

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0, d1) -> (d1)>
func.func @main(%arg0: tensor<2x2xi32>, %arg1: tensor<2x2xi32>, %arg2: tensor<2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x2xi32>) outs(%arg2 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<2xi32>
  %1 = linalg.generic {indexing_maps = [#map1, #map2, #map], iterator_types = ["parallel", "parallel"]} ins(%0, %0 : tensor<2xi32>, tensor<2xi32>) outs(%arg1 : tensor<2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %2 = arith.muli %in, %in_0 : i32
    linalg.yield %2 : i32
  } -> tensor<2x2xi32>
  return %1 : tensor<2x2xi32>
}
