// shapefuzz-case: 1
// about: A contraction with `extui` becomes a signed matmul
// listed: wrong-run
// where: `linalg-specialize-generic-ops`
// report: https://github.com/llvm/llvm-project/issues/174517
// origin: a70fa9ad1321
// target: transforms
// passes: builtin.module(linalg-specialize-generic-ops)
// culprit: pattern linalg::LinalgSpecializationPattern
// expect: MLIR 22.1.8: wrong-result in linalg-specialize-generic-ops
// input: 1x1xi16=[1]
// input: 3x1xi32=[0][0][0]
// input: 3x1xi16=[17998][26854][-19235]

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @main(%arg0: tensor<1x1xi16>, %arg1: tensor<3x1xi32>, %arg2: tensor<3x1xi16>) -> tensor<3x1xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg2, %arg0 : tensor<3x1xi16>, tensor<1x1xi16>) outs(%arg1 : tensor<3x1xi32>) {
  ^bb0(%in: i16, %in_0: i16, %out: i32):
    %1 = arith.extui %in : i16 to i32
    %2 = arith.extui %in_0 : i16 to i32
    %3 = arith.muli %1, %2 : i32
    %4 = arith.addi %out, %3 : i32
    linalg.yield %4 : i32
  } -> tensor<3x1xi32>
  return %0 : tensor<3x1xi32>
}
