func.func @main(%x: tensor<5x7xi16>, %d: tensor<?x3xi16>) -> (tensor<5x7xi16>, tensor<?x5xi16>, tensor<10xi16>, tensor<3x2x4x2xi16>) {
  %nine = arith.constant 9 : i16
  %e = tensor.empty() : tensor<3x2x4x2xi16>
  %p = linalg.pack %x padding_value(%nine : i16) inner_dims_pos = [1, 0] inner_tiles = [4, 2] into %e : tensor<5x7xi16> -> tensor<3x2x4x2xi16>
  %n = linalg.mul ins(%p, %p : tensor<3x2x4x2xi16>, tensor<3x2x4x2xi16>) outs(%e : tensor<3x2x4x2xi16>) -> tensor<3x2x4x2xi16>
  %u = linalg.unpack %n inner_dims_pos = [1, 0] inner_tiles = [4, 2] into %x : tensor<3x2x4x2xi16> -> tensor<5x7xi16>
  %pad = tensor.pad %d low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %v = arith.index_cast %i : index to i16
    tensor.yield %v : i16
  } : tensor<?x3xi16> to tensor<?x5xi16>
  %corner = tensor.extract_slice %u[1, 1] [2, 5] [2, 1] : tensor<5x7xi16> to tensor<2x5xi16>
  %both = tensor.concat dim(0) %pad, %corner : (tensor<?x5xi16>, tensor<2x5xi16>) -> tensor<?x5xi16>
  %f = tensor.empty() : tensor<10xi16>
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (4 - i floordiv 3, i mod 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<5x7xi16>) outs(%f : tensor<10xi16>) {
  ^bb0(%in: i16, %out: i16):
    linalg.yield %in : i16
  } -> tensor<10xi16>
  return %u, %both, %g, %p : tensor<5x7xi16>, tensor<?x5xi16>, tensor<10xi16>, tensor<3x2x4x2xi16>
}
