func.func @main(%x: tensor<6x2xbf16>) -> (tensor<6xbf16>, tensor<6x2xbf16>) {
  %column = tensor.extract_slice %x[0, 1] [6, 1] [1, 1] : tensor<6x2xbf16> to tensor<6xbf16>
  %size = math.absf %column : tensor<6xbf16>
  %small = arith.negf %size : tensor<6xbf16>
  %r = math.exp %small : tensor<6xbf16>
  return %r, %x : tensor<6xbf16>, tensor<6x2xbf16>
}
