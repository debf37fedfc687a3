// shapefuzz-case: 1
// about: The same for a scalar from outside the op
// same-cause: constant_term_added_once.mlir
// needs: arith\.add[if] (%arg[0-9]+, %out|%out, %arg[0-9]+) 
// origin: 7cbeb5b14c68
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-generic-vectorization
// expect: IREE 3.14.0: wrong-result in iree-codegen-generic-vectorization
// input: 2xi32=0 0
// input: 2xi32=0 0
// input: i32=1

#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>, %arg2: i32) -> tensor<2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2xi32>) outs(%arg1 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.addi %arg2, %out : i32
    linalg.yield %1 : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
