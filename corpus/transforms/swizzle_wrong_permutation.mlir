// shapefuzz-case: 1
// about: Inputs and accumulator each need their own permutation of a packed tile
// target: transforms
// passes: --linalg-generalize-named-ops --sf-plan-contractions='chip=gfx942 packed' --sf-swizzle-operands
// expect: MLIR 22.1.8 with swizzle-wrong-permutation: wrong-result in sf-swizzle-operands
// expect: MLIR 22.1.8: pass

func.func @main(%a: tensor<5x3xf32>, %b: tensor<3x6xf32>, %c: tensor<5x6xf32>) -> tensor<5x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x3xf32>, tensor<3x6xf32>) outs(%c : tensor<5x6xf32>) -> tensor<5x6xf32>
  return %r : tensor<5x6xf32>
}
