module {
  func.func @main(%arg0: tensor<2x4x4xi32>, %arg1: tensor<2x4x4xi32>, %arg2: tensor<4x4xi32>) -> tensor<4x4xi32> {
    %0 = linalg.batch_reduce_matmul ins(%arg0, %arg1 : tensor<2x4x4xi32>, tensor<2x4x4xi32>) outs(%arg2 : tensor<4x4xi32>) -> tensor<4x4xi32>
    return %0 : tensor<4x4xi32>
  }
}
