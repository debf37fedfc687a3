// want: 2xi32=10 12; 2x3xi32=1 10 3 4 12 6; 2x3xi32=1 2 3 4 5 6
func.func @slices(%x: tensor<2x2x1x3xi32>, %y: tensor<2x3xi32>) -> (tensor<2xi32>, tensor<2x3xi32>, tensor<2x3xi32>) {
  %0 = tensor.extract_slice %x[1, 1, 0, 0] [1, 1, 1, 2] [1, 1, 1, 2] : tensor<2x2x1x3xi32> to tensor<2xi32>
  %1 = tensor.insert_slice %0 into %y[0, 1] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x3xi32>
  return %0, %1, %y : tensor<2xi32>, tensor<2x3xi32>, tensor<2x3xi32>
}
// -----
// inputs: 7; 0
// want: 0xi32=
func.func @empty_slice_past_the_end(%at: index, %n: index, %x: tensor<4xi32>) -> tensor<?xi32> {
  %0 = tensor.extract_slice %x[%at] [%n] [1] : tensor<4xi32> to tensor<?xi32>
  return %0 : tensor<?xi32>
}
// -----
// inputs: 3; 2
// undefined-input: the slice [3] [2] [1] is out of bounds for the sizes [4]
func.func @slice_out_of_bounds(%at: index, %n: index, %x: tensor<4xi32>) -> tensor<?xi32> {
  %0 = tensor.extract_slice %x[%at] [%n] [1] : tensor<4xi32> to tensor<?xi32>
  return %0 : tensor<?xi32>
}
// -----
// want: 7xindex=0 1 2 3 4 uninitialised uninitialised
func.func @pad_and_concat(%x: tensor<2xindex>, %low: index) -> tensor<?xindex> {
  %0 = tensor.pad %x low[%low] high[2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xindex> to tensor<?xindex>
  %e = tensor.empty() : tensor<2xindex>
  %1 = tensor.concat dim(0) %0, %e : (tensor<?xindex>, tensor<2xindex>) -> tensor<?xindex>
  return %1 : tensor<?xindex>
}
// -----
// inputs: 3
// want: 3x2xi32=1 2 3 4 5 6
func.func @reshapes(%n: index, %x: tensor<2x3xi32>) -> tensor<?x2xi32> {
  %0 = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %1 = tensor.cast %0 : tensor<6xi32> to tensor<?xi32>
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [%n, 2] : tensor<?xi32> into tensor<?x2xi32>
  return %2 : tensor<?x2xi32>
}
// -----
// inputs: 5xi32=1; 3
// undefined-input: the sizes [5] do not expand to [3, 2]
func.func @wrong_expansion(%x: tensor<?xi32>, %n: index) -> tensor<?x2xi32> {
  %0 = tensor.expand_shape %x [[0, 1]] output_shape [%n, 2] : tensor<?xi32> into tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}
// -----
// inputs: 5xi32=1
// undefined-input: a value with sizes [5] is no tensor<4xi32>
func.func @wrong_cast(%x: tensor<?xi32>) -> tensor<4xi32> {
  %0 = tensor.cast %x : tensor<?xi32> to tensor<4xi32>
  return %0 : tensor<4xi32>
}
// -----
// inputs: 2x1xindex=2 0
// want: 2x2xi32=5 6 1 2; 3x2xi32=1 2 0 0 5 6
func.func @gather_and_scatter(%i: tensor<2x1xindex>, %x: tensor<3x2xi32>) -> (tensor<2x2xi32>, tensor<3x2xi32>) {
  %zero = arith.constant dense<0> : tensor<3x2xi32>
  %0 = tensor.gather %x[%i] gather_dims([0]) : (tensor<3x2xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %1 = tensor.scatter %0 into %zero[%i] scatter_dims([0]) unique : (tensor<2x2xi32>, tensor<3x2xi32>, tensor<2x1xindex>) -> tensor<3x2xi32>
  return %0, %1 : tensor<2x2xi32>, tensor<3x2xi32>
}
// -----
// inputs: 4000000000
// unsupported: is too large
func.func @too_large(%n: index) -> tensor<?x?xi32> {
  %0 = tensor.empty(%n, %n) : tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
