// shapefuzz-case: 1
// about: A write to LDS is left outside the thread loop
// listed: refusal
// where: `iree-codegen-gpu-verify-distribution`
// origin: e4e40a69e5fc
// target: iree
// chip: gfx942
// depth: module
// lowering: plain
// culprit: iree-codegen-gpu-verify-distribution
// expect: IREE 3.14.0: compile-failure in iree-codegen-gpu-verify-distribution
// input: 2x18xi8=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: 2x2xi8=[0 0][0 0]
// input: 2x18xi32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]

#map = affine_map<(d0, d1, d2) -> (d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
func.func @main(%arg0: tensor<2x18xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<2x18xi32>) -> tensor<2x18xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction", "parallel"]} ins(%arg0, %arg1 : tensor<2x18xi8>, tensor<2x2xi8>) outs(%arg2 : tensor<2x18xi32>) {
  ^bb0(%in: i8, %in_0: i8, %out: i32):
    %1 = arith.extsi %in : i8 to i32
    %2 = arith.extsi %in_0 : i8 to i32
    %3 = arith.muli %1, %2 : i32
    %4 = arith.addi %out, %3 : i32
    linalg.yield %4 : i32
  } -> tensor<2x18xi32>
  return %0 : tensor<2x18xi32>
}
