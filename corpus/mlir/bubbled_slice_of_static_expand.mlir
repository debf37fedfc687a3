// shapefuzz-case: 1
// about: A slice whose size is a constant operand becomes static, and the `expand_shape` after it stays dynamic
// listed: invalid-ir
// where: `BubbleUpExtractSliceThroughExpandShape`
// origin: 21bcb7061bb8
// target: transforms
// passes: builtin.module(sf-bubble-up-slices)
// culprit: pattern BubbleUpExtractSliceThroughExpandShape
// expect: MLIR 22.1.8: invalid-ir in sf-bubble-up-slices
// input: 1xf32=0

func.func @main(%arg0: tensor<1xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %expanded = tensor.expand_shape %arg0 [[0]] output_shape [1] : tensor<1xf32> into tensor<1xf32>
  %extracted_slice = tensor.extract_slice %expanded[0] [%c1] [1] : tensor<1xf32> to tensor<?xf32>
  return %extracted_slice : tensor<?xf32>
}
