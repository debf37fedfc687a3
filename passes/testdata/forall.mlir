func.func @main(%x: tensor<8x24xi32>, %init: tensor<8x24xi32>) -> tensor<8x24xi32> {
  %r = scf.forall (%i, %j) = (0, 0) to (8, 24) step (4, 12) shared_outs(%out = %init) -> tensor<8x24xi32> {
    %in = tensor.extract_slice %x[%i, %j] [4, 12] [1, 1] : tensor<8x24xi32> to tensor<4x12xi32>
    %rhs = tensor.expand_shape %in [[0, 1], [2, 3]] output_shape [2, 2, 3, 4] : tensor<4x12xi32> into tensor<2x2x3x4xi32>
    %tile = tensor.extract_slice %out[%i, %j] [4, 12] [1, 1] : tensor<8x24xi32> to tensor<4x12xi32>
    %a = tensor.expand_shape %tile [[0], [1, 2]] output_shape [4, 3, 4] : tensor<4x12xi32> into tensor<4x3x4xi32>
    %b = tensor.expand_shape %a [[0, 1], [2], [3]] output_shape [2, 2, 3, 4] : tensor<4x3x4xi32> into tensor<2x2x3x4xi32>
    %e = tensor.empty() : tensor<2x2x3x4xi32>
    %swapped = linalg.transpose ins(%rhs : tensor<2x2x3x4xi32>) outs(%e : tensor<2x2x3x4xi32>) permutation = [1, 0, 2, 3]
    %work = linalg.sub ins(%b, %swapped : tensor<2x2x3x4xi32>, tensor<2x2x3x4xi32>) outs(%b : tensor<2x2x3x4xi32>) -> tensor<2x2x3x4xi32>
    %c = tensor.collapse_shape %work [[0, 1], [2], [3]] : tensor<2x2x3x4xi32> into tensor<4x3x4xi32>
    %done = tensor.collapse_shape %c [[0], [1, 2]] : tensor<4x3x4xi32> into tensor<4x12xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %done into %out[%i, %j] [4, 12] [1, 1] : tensor<4x12xi32> into tensor<8x24xi32>
    }
  }
  return %r : tensor<8x24xi32>
}
