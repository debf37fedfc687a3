// shapefuzz-case: 1
// about: A pad whose value depends on the index cannot be tiled for the CPU
// listed: refusal
// where: `iree-codegen-tile-and-distribute-to-workgroups-using-forall-op`
// origin: 752ec414dcc7
// target: iree
// chip: cpu
// depth: module
// culprit: iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// expect: IREE 3.14.0: compile-failure in iree-codegen-tile-and-distribute-to-workgroups-using-forall-op
// input: 1xi32=0

func.func @main(%arg0: tensor<1xi32>) -> tensor<2xi32> {
  %padded = tensor.pad %arg0 low[1] high[0] {
  ^bb0(%arg1: index):
    %0 = arith.index_cast %arg1 : index to i32
    tensor.yield %0 : i32
  } : tensor<1xi32> to tensor<2xi32>
  return %padded : tensor<2xi32>
}
