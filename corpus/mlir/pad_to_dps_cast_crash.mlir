// shapefuzz-case: 1
// about: A pattern on tensor.pad in sf-to-destination-style crashes on tensor.cast and tensor.pad with a dynamic shape, in mlir::TypeRange::dereference_iterator
// same-cause: pad_to_dps_constant_size.mlir
// origin: 7de2076c36f3
// target: transforms
// passes: builtin.module(sf-to-destination-style)
// culprit: pattern unnamed, on tensor.pad
// expect: MLIR 22.1.8: crash in sf-to-destination-style
// input: 1xi32=0

func.func @main(%arg0: tensor<1xi32>) -> tensor<?xi32> {
  %cast = tensor.cast %arg0 : tensor<1xi32> to tensor<?xi32>
  %padded = tensor.pad %cast low[0] high[0] {
  ^bb0(%arg1: index):
    %c0_i32 = arith.constant 0 : i32
    tensor.yield %c0_i32 : i32
  } : tensor<?xi32> to tensor<?xi32>
  return %padded : tensor<?xi32>
}
