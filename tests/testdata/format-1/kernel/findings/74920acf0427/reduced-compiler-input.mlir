module {
  func.func @main(%arg0: tensor<2x2x1xi32>, %arg1: tensor<2x1x2xi32>, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
    %0 = linalg.batch_reduce_matmul ins(%arg0, %arg1 : tensor<2x2x1xi32>, tensor<2x1x2xi32>) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
    return %0 : tensor<2x2xi32>
  }
}
