// shapefuzz-case: 1
// about: A fill is folded through a copy that converts the element type
// listed: invalid-ir
// where: `canonicalize`
// upstream: fill_through_converting_copy.mlir
// target: iree
// chip: cpu
// depth: dispatches
// culprit: pattern FoldFillWithCopy
// expect: IREE 3.14.0: invalid-ir in canonicalize

func.func @main() -> tensor<4xi16> {
  %c1 = arith.constant 1 : i8
  %bytes = tensor.empty() : tensor<4xi8>
  %0 = linalg.fill ins(%c1 : i8) outs(%bytes : tensor<4xi8>) -> tensor<4xi8>
  %words = tensor.empty() : tensor<4xi16>
  %1 = linalg.copy ins(%0 : tensor<4xi8>) outs(%words : tensor<4xi16>) -> tensor<4xi16>
  return %1 : tensor<4xi16>
}
