// shapefuzz-case: 1
// about: An unpack's dynamic source is expanded to the static sizes of its result
// listed: invalid-ir
// where: `PushDownUnPackOpThroughReshapeOp`
// origin: 1c78d3d9a910
// target: transforms
// passes: builtin.module(sf-propagate-data-layout)
// culprit: pattern PushDownUnPackOpThroughReshapeOp
// expect: MLIR 22.1.8: invalid-ir in sf-propagate-data-layout
// input: 1x1xf32=[0]
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<1x?xf32>, %arg1: tensor<1x1xf32>) -> tensor<1x1x1xf32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg1 : tensor<1x?xf32> -> tensor<1x1xf32>
  %expanded = tensor.expand_shape %unpack [[0, 1], [2]] output_shape [1, 1, 1] : tensor<1x1xf32> into tensor<1x1x1xf32>
  return %expanded : tensor<1x1x1xf32>
}
