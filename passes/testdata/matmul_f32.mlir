func.func @main(%a: tensor<5x7xf32>, %b: tensor<7x18xf32>, %c: tensor<5x18xf32>) -> tensor<5x18xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<5x7xf32>, tensor<7x18xf32>) outs(%c : tensor<5x18xf32>) -> tensor<5x18xf32>
  return %r : tensor<5x18xf32>
}
