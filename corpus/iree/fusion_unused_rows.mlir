// shapefuzz-case: 1
// about: Fusion turns a window into a plain dim, and forgets that the input has unused rows
// listed: invalid-ir
// where: `iree-dispatch-creation-elementwise-op-fusion`
// upstream: fusion_forgets_unused_rows.mlir
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern FuseElementwiseOps
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-elementwise-op-fusion
// input: 16x2xi32=1

func.func @main(%a: tensor<16x2xi32>) -> tensor<2xi32> {
  %big = tensor.empty() : tensor<8x2xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i * 2 + j, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<16x2xi32>) outs(%big : tensor<8x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %2 = arith.muli %in, %in : i32
    linalg.yield %2 : i32
  } -> tensor<8x2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(j) -> (0, j)>, affine_map<(j) -> (j)>], iterator_types = ["parallel"]} ins(%0 : tensor<8x2xi32>) outs(%empty : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %2 = arith.addi %in, %in : i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
