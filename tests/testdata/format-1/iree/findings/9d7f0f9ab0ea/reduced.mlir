func.func @main(%arg0: i32, %arg1: tensor<i32>, %arg2: tensor<i16>) -> tensor<i16> {
  %0 = linalg.fill ins(%arg0 : i32) outs(%arg1 : tensor<i32>) -> tensor<i32>
  %1 = linalg.copy ins(%0 : tensor<i32>) outs(%arg2 : tensor<i16>) -> tensor<i16>
  return %1 : tensor<i16>
}
