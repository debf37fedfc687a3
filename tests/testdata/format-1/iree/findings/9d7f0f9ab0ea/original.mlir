module {
  func.func @main() -> tensor<4xi16> {
    %c1_i8 = arith.constant 1 : i8
    %0 = tensor.empty() : tensor<4xi8>
    %1 = linalg.fill ins(%c1_i8 : i8) outs(%0 : tensor<4xi8>) -> tensor<4xi8>
    %2 = tensor.empty() : tensor<4xi16>
    %3 = linalg.copy ins(%1 : tensor<4xi8>) outs(%2 : tensor<4xi16>) -> tensor<4xi16>
    return %3 : tensor<4xi16>
  }
}
