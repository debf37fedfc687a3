// shapefuzz-case: 1
// about: Making an `extract_slice` or `insert_slice` more static drops or adds another unit dim
// listed: wrong-read
// where: `canonicalize`, the `ConstantArgumentFolder` of each
// report: https://github.com/llvm/llvm-project/pull/178118
// report: https://github.com/llvm/llvm-project/pull/217361
// origin: 4b2481873d9d
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern OpWithOffsetSizesAndStridesConstantArgumentFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xf32=0
// input: 1x2x1xf32=[[0][0]]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<?xf32>, %arg1: tensor<1x2x1xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %extracted_slice = tensor.extract_slice %arg1[0, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<1x2x1xf32> to tensor<?x2xf32>
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%extracted_slice : tensor<?x2xf32>) outs(%arg0 : tensor<?xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %out : f32
  } -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
