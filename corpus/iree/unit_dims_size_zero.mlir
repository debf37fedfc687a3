// shapefuzz-case: 1
// about: A dynamic dim that a map indexes with the constant 0 gets the size 0
// listed: wrong-cpu
// where: `iree-dispatch-creation-fold-unit-extent-dims`
// upstream: unit_dims_size_zero.mlir
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern DimOfReifyRankedShapedTypeOpInterface
// expect: IREE 3.14.0: wrong-result in iree-dispatch-creation-fold-unit-extent-dims
// input: 3x1x1xi32=5
// input: 2x1x1xi32=7

func.func @main(%a: tensor<3x1x1xi32>, %b: tensor<2x?x1xi32>) -> tensor<2x?x1xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i * 2, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%a : tensor<3x1x1xi32>) outs(%b : tensor<2x?x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.addi %in, %out : i32
    linalg.yield %1 : i32
  } -> tensor<2x?x1xi32>
  return %0 : tensor<2x?x1xi32>
}
