func.func @main(%x: tensor<21x1xf32>, %y: tensor<3x7xf32>, %s: tensor<f32>) -> (tensor<7x3xf32>, tensor<f32>) {
  %m = tensor.expand_shape %x [[0, 1], [2, 3]] output_shape [3, 7, 1, 1] : tensor<21x1xf32> into tensor<3x7x1x1xf32>
  %c = tensor.collapse_shape %m [[0], [1, 2, 3]] : tensor<3x7x1x1xf32> into tensor<3x7xf32>
  %e = tensor.empty() : tensor<3x7xf32>
  %sum = linalg.add ins(%c, %y : tensor<3x7xf32>, tensor<3x7xf32>) outs(%e : tensor<3x7xf32>) -> tensor<3x7xf32>
  %f = tensor.empty() : tensor<7x3xf32>
  %t = linalg.transpose ins(%sum : tensor<3x7xf32>) outs(%f : tensor<7x3xf32>) permutation = [1, 0]
  %square = linalg.mul ins(%s, %s : tensor<f32>, tensor<f32>) outs(%s : tensor<f32>) -> tensor<f32>
  return %t, %square : tensor<7x3xf32>, tensor<f32>
}
