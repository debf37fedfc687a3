// shapefuzz-case: 1
// about: `canonicalize`, `linalg-fold-unit-extent-dims`, the collapsing of loops and `structured.flatten_elementwise` make an `expand_shape` whose sizes and type disagree on what is static, and a later pattern trips over it
// listed: crash
// where: `canonicalize`, `ConvertToStaticExpandShape`
// report: https://github.com/llvm/llvm-project/pull/180705
// report: https://github.com/llvm/llvm-project/pull/181020
// target: transforms
// passes: builtin.module(linalg-fuse-elementwise-ops)
// culprit: pattern BubbleUpExpandThroughParallelCollapse
// culprit: transform.structured.flatten_elementwise
// culprit: pattern DropUnitDims
// expect: MLIR 22.1.8: invalid-ir in linalg-fuse-elementwise-ops

func.func @main(%a: tensor<?x1x?xf32>) -> tensor<2x?x?xf32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = tensor.collapse_shape %a [[0], [1, 2]] : tensor<?x1x?xf32> into tensor<?x?xf32>
  %1 = tensor.expand_shape %0 [[0, 1], [2, 3]] output_shape [2, %c3, %c2, 4] : tensor<?x?xf32> into tensor<2x?x?x4xf32>
  %2 = tensor.collapse_shape %1 [[0], [1], [2, 3]] : tensor<2x?x?x4xf32> into tensor<2x?x?xf32>
  return %2 : tensor<2x?x?xf32>
}
