// want: 2x2xi32=23 30 52 68
func.func @matmul(%a: tensor<2x3xi8>, %b: tensor<3x2xi8>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
// -----
// inputs: 2x3xi32=1; 2x2xi32=1
// undefined-input: its operands give loop 2 the sizes 3 and 2
func.func @sizes_disagree(%a: tensor<2x?xi32>, %b: tensor<?x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<2x?xi32>, tensor<?x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
// -----
// want: 1x2x1xf32=10 17
func.func @convolution(%x: tensor<1x6x1xf32>, %w: tensor<2x1x1xf32>, %o: tensor<1x2x1xf32>) -> tensor<1x2x1xf32> {
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%x, %w : tensor<1x6x1xf32>, tensor<2x1x1xf32>) outs(%o : tensor<1x2x1xf32>) -> tensor<1x2x1xf32>
  return %0 : tensor<1x2x1xf32>
}
// -----
// want: 4xindex=0 1 4 6
func.func @index_and_floordiv(%x: tensor<2xindex>) -> tensor<4xindex> {
  %e = tensor.empty() : tensor<4xindex>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xindex>) outs(%e : tensor<4xindex>) {
  ^bb0(%v: index, %out: index):
    %i = linalg.index 0 : index
    %p = arith.muli %v, %i : index
    linalg.yield %p : index
  } -> tensor<4xindex>
  return %0 : tensor<4xindex>
}
// -----
// want: 2xi32=uninitialised uninitialised; 3x2xi32=1 4 2 5 3 6
func.func @reduce_into_empty(%x: tensor<2x3xi32>, %m: memref<3x2xi32>) -> tensor<2xi32> {
  %e = tensor.empty() : tensor<2xi32>
  %0 = linalg.reduce { arith.addi } ins(%x : tensor<2x3xi32>) outs(%e : tensor<2xi32>) dimensions = [1]
  %b = bufferization.to_buffer %x : tensor<2x3xi32> to memref<2x3xi32>
  linalg.transpose ins(%b : memref<2x3xi32>) outs(%m : memref<3x2xi32>) permutation = [1, 0]
  return %0 : tensor<2xi32>
}
// -----
// inputs: 9
// want: 2x2x2xi32=1 2 4 5 3 9 6 9; 2x3xi32=1 2 3 4 5 6
func.func @pack(%pad: i32, %x: tensor<2x3xi32>) -> (tensor<2x2x2xi32>, tensor<2x3xi32>) {
  %e = tensor.empty() : tensor<2x2x2xi32>
  %0 = linalg.pack %x padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %f = tensor.empty() : tensor<2x3xi32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %f : tensor<2x2x2xi32> -> tensor<2x3xi32>
  return %0, %1 : tensor<2x2x2xi32>, tensor<2x3xi32>
}
// -----
// inputs: 2x2xf32=1 5 1 5
// want: 2x2xf32=0.5~ 0.5~ 0.5~ 0.5~
func.func @softmax(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = linalg.softmax dimension(0) ins(%x : tensor<2x2xf32>) outs(%x : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}
