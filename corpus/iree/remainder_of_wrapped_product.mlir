// shapefuzz-case: 1
// about: A product with `k` is taken to be a multiple of `k` as an unsigned number, although it is negative or has wrapped, so its `remui` becomes 0
// listed: wrong-cpu
// where: `iree-util-optimize-int-arithmetic`, `RemUIDivisibilityByConstant`
// suffices: arith\.(muli|subi|addi)
// origin: 784bfdc41813
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::IREE::Util::RemUIDivisibilityByConstant
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: i32=-1
// input: i32=0

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>) -> tensor<i32> {
  %c3_i32 = arith.constant 3 : i32
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg0 : tensor<i32>) outs(%arg1 : tensor<i32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.muli %in, %c3_i32 : i32
    %2 = arith.remui %1, %c3_i32 : i32
    linalg.yield %2 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
