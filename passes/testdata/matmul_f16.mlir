func.func @main(%a: tensor<19x21xf16>, %b: tensor<21x9xf16>, %c: tensor<19x9xf32>) -> tensor<19x9xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<19x21xf16>, tensor<21x9xf16>) outs(%c : tensor<19x9xf32>) -> tensor<19x9xf32>
  return %r : tensor<19x9xf32>
}
