func.func @main(%a: tensor<2x32x16xi8>, %b: tensor<2x16x32xi8>) -> tensor<2x16x16xi32> {
  %zero = arith.constant 0 : i32
  %e = tensor.empty() : tensor<2x16x16xi32>
  %c = linalg.fill ins(%zero : i32) outs(%e : tensor<2x16x16xi32>) -> tensor<2x16x16xi32>
  %r = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %b : tensor<2x32x16xi8>, tensor<2x16x32xi8>) outs(%c : tensor<2x16x16xi32>) -> tensor<2x16x16xi32>
  return %r : tensor<2x16x16xi32>
}
