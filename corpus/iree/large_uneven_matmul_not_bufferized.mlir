// shapefuzz-case: 1
// about: An `i8` matmul of uneven size with a result above 2 GiB, on gfx1151: "failed to bufferize op"
// listed: refusal
// where: `iree-codegen-iree-comprehensive-bufferize`
// origin: 4ed3f070b92c
// target: iree
// chip: gfx1151
// depth: module
// culprit: iree-codegen-iree-comprehensive-bufferize
// expect: IREE 3.14.0: compile-failure in iree-codegen-iree-comprehensive-bufferize

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @main(%arg0: tensor<16835x2xi8>, %arg1: tensor<32768x2xi8>, %arg2: i32, %arg3: tensor<16835x32768xi32>) -> tensor<16835x32768xi32> {
  %0 = linalg.fill ins(%arg2 : i32) outs(%arg3 : tensor<16835x32768xi32>) -> tensor<16835x32768xi32>
  %1 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<16835x2xi8>, tensor<32768x2xi8>) outs(%0 : tensor<16835x32768xi32>) {
  ^bb0(%in: i8, %in_0: i8, %out: i32):
    %2 = arith.extsi %in : i8 to i32
    %3 = arith.extsi %in_0 : i8 to i32
    %4 = arith.muli %2, %3 : i32
    %5 = arith.addi %out, %4 : i32
    linalg.yield %5 : i32
  } -> tensor<16835x32768xi32>
  return %1 : tensor<16835x32768xi32>
}
