// shapefuzz-case: 1
// about: A pack moves above an `expand_shape` from rank 0
// listed: invalid-ir
// where: `iree-codegen-cpu-propagate-data-layout`, `BubbleUpPackOpThroughReshapeOp`
// upstream: bubbled_pack_of_rank_zero_expand.mlir
// origin: f60a28e452e8
// target: iree
// passes: builtin.module(func.func(iree-codegen-cpu-propagate-data-layout))
// culprit: pattern BubbleUpPackOpThroughReshapeOp
// expect: IREE 3.14.0: invalid-ir in iree-codegen-cpu-propagate-data-layout
// input: i32=0
// input: 1x1xi32=[0]

func.func @main(%arg0: tensor<i32>, %arg1: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %expanded = tensor.expand_shape %arg0 [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %pack = linalg.pack %expanded inner_dims_pos = [0] inner_tiles = [1] into %arg1 : tensor<1xi32> -> tensor<1x1xi32>
  return %pack : tensor<1x1xi32>
}
