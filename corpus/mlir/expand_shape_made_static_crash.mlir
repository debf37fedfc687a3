// shapefuzz-case: 1
// about: ConvertToStaticExpandShape in canonicalize crashes on linalg.unpack and tensor.collapse_shape and tensor.expand_shape with a dynamic shape
// same-cause: expand_shape_static_size_dynamic_type.mlir
// origin: a99d47dcf430
// target: transforms
// passes: builtin.module(canonicalize{top-down=false})
// culprit: pattern ConvertToStaticExpandShape
// expect: MLIR 22.1.8: crash in canonicalize
// input: 1xf32=0
// input: index=1
// input: 1xf32=0
// input: 1xf32=0

func.func @main(%arg0: tensor<1xf32>, %arg1: index, %arg2: tensor<1xf32>, %arg3: tensor<?xf32>) -> (tensor<1xf32>, tensor<1xf32>) {
  %c1 = arith.constant 1 : index
  %unpack = linalg.unpack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg3 : tensor<1xf32> -> tensor<?xf32>
  %expanded = tensor.expand_shape %unpack [[0, 1, 2]] output_shape [1, %c1, 1] : tensor<?xf32> into tensor<1x?x1xf32>
  %collapsed = tensor.collapse_shape %expanded [[0], [1, 2]] : tensor<1x?x1xf32> into tensor<1x?xf32>
  %unpack_0 = linalg.unpack %collapsed inner_dims_pos = [0] inner_tiles = [%arg1] into %arg2 : tensor<1x?xf32> -> tensor<1xf32>
  return %unpack_0, %unpack_0 : tensor<1xf32>, tensor<1xf32>
}
