// shapefuzz-case: 1
// about: A unit dim that expands to several unit dims must keep a group
// target: transforms
// passes: --sf-fold-reshape-unit-dims
// expect: MLIR 22.1.8 with unit-dims-empty-group: invalid-ir in sf-fold-reshape-unit-dims
// expect: MLIR 22.1.8: pass

func.func @main(%x: tensor<6x1xi32>) -> tensor<2x3xi32> {
  %wide = tensor.expand_shape %x [[0, 1], [2, 3]] output_shape [2, 3, 1, 1] : tensor<6x1xi32> into tensor<2x3x1x1xi32>
  %r = tensor.collapse_shape %wide [[0], [1, 2, 3]] : tensor<2x3x1x1xi32> into tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}
