// shapefuzz-case: 1
// about: A contraction with a transposed operand becomes a plain matmul
// listed: wrong-run
// where: `linalg-specialize-generic-ops`
// report: https://github.com/llvm/llvm-project/pull/181387
// origin: a9ce1503c15e
// target: transforms
// passes: builtin.module(linalg-specialize-generic-ops)
// culprit: pattern linalg::LinalgSpecializationPattern
// expect: MLIR 22.1.8: invalid-ir in linalg-specialize-generic-ops
// input: 2x1xi32=[-10][-5]
// input: 1x2xi32=[12 -13]
// input: 1x1xi32=[-19]

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
func.func @main(%arg0: tensor<2x1xi32>, %arg1: tensor<1x2xi32>, %arg2: tensor<1x1xi32>) -> tensor<1x2xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg2, %arg0 : tensor<1x1xi32>, tensor<2x1xi32>) outs(%arg1 : tensor<1x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %1 = arith.muli %in, %in_0 : i32
    %2 = arith.addi %out, %1 : i32
    linalg.yield %2 : i32
  } -> tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}
