// shapefuzz-case: 1
// about: A tile of an op whose input map runs backwards gets too small a slice
// listed: invalid-ir
// where: `iree-codegen-tile-and-distribute-to-workgroups-using-forall-op`
// upstream: tiling_reversed_map.mlir
// report: https://github.com/llvm/llvm-project/issues/113021
// target: iree
// chip: gfx942
// depth: module
// culprit: pattern FoldTensorCastProducerOp
// expect: IREE 3.14.0: invalid-ir in iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// input: 3xi32=1 2 3
// input: 3xi32=4 5 6

func.func @main(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (2 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<3xi32>) outs(%b : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.addi %in, %out : i32
    linalg.yield %1 : i32
  } -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
