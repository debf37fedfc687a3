// shapefuzz-case: 1
// about: A pack moves above an `expand_shape` from rank 0
// listed: invalid-ir
// where: `BubbleUpPackOpThroughReshapeOp`
// origin: 337112b65e08
// target: transforms
// passes: builtin.module(sf-propagate-data-layout)
// culprit: pattern BubbleUpPackOpThroughReshapeOp
// expect: MLIR 22.1.8: invalid-ir in sf-propagate-data-layout
// input: i32=0
// input: 1x1xi32=[0]

func.func @main(%arg0: tensor<i32>, %arg1: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %expanded = tensor.expand_shape %arg0 [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %pack = linalg.pack %expanded inner_dims_pos = [0] inner_tiles = [1] into %arg1 : tensor<1xi32> -> tensor<1x1xi32>
  return %pack : tensor<1x1xi32>
}
