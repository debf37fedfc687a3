// shapefuzz-case: 1
// about: Composing a `collapse_shape` with an `expand_shape` makes a constant size static, and the type stays dynamic
// listed: invalid-ir
// where: `canonicalize`, `iree-dispatch-creation-fold-unit-extent-dims`
// upstream: expand_shape_static_size_dynamic_type.mlir
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern ComposeCollapseOfExpandOp
// expect: IREE 3.14.0: invalid-ir in canonicalize
// input: 128xi32=1
// input: index=2

func.func @main(%a: tensor<?xi32>, %n: index) -> tensor<?x?x?xi32> {
  %c2 = arith.constant 2 : index
  %0 = tensor.expand_shape %a [[0, 1, 2, 3]] output_shape [%n, %c2, %n, 16] : tensor<?xi32> into tensor<?x?x?x16xi32>
  %1 = tensor.collapse_shape %0 [[0], [1], [2, 3]] : tensor<?x?x?x16xi32> into tensor<?x?x?xi32>
  return %1 : tensor<?x?x?xi32>
}
