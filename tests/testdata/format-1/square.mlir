func.func @main(%x: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.mul ins(%x, %x : tensor<5xi32>, tensor<5xi32>) outs(%x : tensor<5xi32>) -> tensor<5xi32>
  return %r : tensor<5xi32>
}
