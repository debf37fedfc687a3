module {
  func.func @main(%arg0: tensor<5xi32>) -> tensor<5xi32> {
    %0 = linalg.mul ins(%arg0, %arg0 : tensor<5xi32>, tensor<5xi32>) outs(%arg0 : tensor<5xi32>) -> tensor<5xi32>
    return %0 : tensor<5xi32>
  }
}
