// shapefuzz-case: 1
// about: A pad is folded into a `map_store` that does not move the source by the low padding
// listed: wrong-gpu
// where: `iree-codegen-gpu-combine-layout-transformation`, `FoldPadOpIntoMapStorePattern`
// target: iree
// chip: gfx950
// depth: module
// iree-flag: --iree-dispatch-creation-enable-fuse-padding-into-linalg-consumer-ops=true
// culprit: pattern iree_compiler::FoldPadOpIntoMapStorePattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-combine-layout-transformation
// input: 3xi32=1 2 3
// input: i32=0
// input: i32=4

func.func @main(%a: tensor<3xi32>, %init: tensor<i32>, %v: i32) -> tensor<i32> {
  %p = tensor.pad %a low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %v : i32
  } : tensor<3xi32> to tensor<5xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%p : tensor<5xi32>) outs(%init : tensor<i32>) {
  ^bb0(%x: i32, %out: i32):
    %1 = arith.addi %x, %out : i32
    linalg.yield %1 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
