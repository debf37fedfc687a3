// shapefuzz-case: 1
// about: A `linalg.generic` with a scalar input
// listed: crash
// where: `linalg-specialize-generic-ops`, `DecomposeProjectedPermutation`
// report: https://github.com/llvm/llvm-project/issues/122094
// origin: 9b95127aea3b
// target: transforms
// passes: builtin.module(linalg-specialize-generic-ops)
// culprit: pattern DecomposeProjectedPermutation
// expect: MLIR 22.1.8: crash in linalg-specialize-generic-ops
// input: i32=0
// input: i32=0
// input: i32=0
// input: i32=0

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: i32) -> tensor<i32> {
  %0:2 = linalg.generic {indexing_maps = [#map, #map, #map, #map], iterator_types = []} ins(%arg0, %arg3 : tensor<i32>, i32) outs(%arg1, %arg2 : tensor<i32>, tensor<i32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32, %out_1: i32):
    linalg.yield %in_0, %in : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  return %0#0 : tensor<i32>
}
