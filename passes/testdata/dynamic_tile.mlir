func.func @main(%x: tensor<5x3x2xi32>, %tile: tensor<?xi32>) -> (tensor<3x2x?x?xi32>, tensor<5x3x2xi32>) {
  %zero = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %size = tensor.dim %tile, %zero : tensor<?xi32>
  %count = affine.apply affine_map<()[size] -> (5 ceildiv size)>()[%size]
  %e = tensor.empty(%count, %size) : tensor<3x2x?x?xi32>
  %p = linalg.pack %x padding_value(%nine : i32) outer_dims_perm = [1, 2, 0] inner_dims_pos = [0] inner_tiles = [%size] into %e : tensor<5x3x2xi32> -> tensor<3x2x?x?xi32>
  %f = tensor.empty() : tensor<5x3x2xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 2, 0] inner_dims_pos = [0] inner_tiles = [%size] into %f : tensor<3x2x?x?xi32> -> tensor<5x3x2xi32>
  return %p, %u : tensor<3x2x?x?xi32>, tensor<5x3x2xi32>
}
