// shapefuzz-case: 1
// about: Swapping an `expand_shape` with a slice of rank 0 makes a slice of higher rank than its source
// listed: invalid-ir
// where: `iree-dispatch-creation-bubble-up-expand-shapes`
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern iree_compiler::DispatchCreation::BubbleExpandThroughExtract
// expect: IREE 3.14.0: invalid-ir in iree-dispatch-creation-bubble-up-expand-shapes
// input: 7xi32=1

func.func @main(%a: tensor<7xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : i32
  %0 = tensor.extract_slice %a[0] [1] [1] : tensor<7xi32> to tensor<i32>
  %1 = tensor.expand_shape %0 [] output_shape [1, 1] : tensor<i32> into tensor<1x1xi32>
  %2 = tensor.extract_slice %1[0, 0] [1, 1] [1, 1] : tensor<1x1xi32> to tensor<1xi32>
  %3 = tensor.pad %2 low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %c1 : i32
  } : tensor<1xi32> to tensor<2xi32>
  return %3 : tensor<2xi32>
}
