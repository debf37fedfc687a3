// shapefuzz-case: 1
// about: The padding is computed from the mark of a dynamic size
// same-cause: sunk_slice_dynamic_source.mlir
// origin: 4c9f15f33a4c
// target: transforms
// passes: builtin.module(sf-sink-slices)
// culprit: sf-sink-slices
// expect: MLIR 22.1.8: wrong-result in sf-sink-slices
// input: 1xf32=0
// input: 1xf32=0
// input: 1xf32=0
// input: 1xf32=0
// input: 1xf32=0
// input: index=1
// input: index=1
// input: index=1
// input: 1xf32=0
// input: 1xf32=0
// input: index=1
// input: 1xf32=0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: tensor<1xf32>, %arg3: tensor<?xf32>, %arg4: tensor<?xf32>, %arg5: index, %arg6: index, %arg7: index, %arg8: tensor<1xf32>, %arg9: tensor<1xf32>, %arg10: index, %arg11: tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>) {
  %0 = scf.forall (%arg12, %arg13) in (%arg5, %arg7) shared_outs(%arg14 = %arg0) -> (tensor<1xf32>) {
    %extracted_slice = tensor.extract_slice %arg4[%arg13] [1] [1] : tensor<?xf32> to tensor<1xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<1xf32>) outs(%arg8 : tensor<1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %out : f32
    } -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %arg14[%arg13] [1] [1] : tensor<1xf32> into tensor<1xf32>
    }
  }
  %1:2 = scf.forall (%arg12, %arg13) in (%arg6, %arg10) shared_outs(%arg14 = %arg1, %arg15 = %arg2) -> (tensor<1xf32>, tensor<1xf32>) {
    %extracted_slice = tensor.extract_slice %arg3[%arg13] [1] [1] : tensor<?xf32> to tensor<1xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<1xf32>) outs(%arg11 : tensor<1xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %out : f32
    } -> tensor<1xf32>
    %expanded = tensor.expand_shape %arg9 [[0]] output_shape [1] : tensor<1xf32> into tensor<1xf32>
    %3 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%expanded : tensor<1xf32>) {
    ^bb0(%out: f32):
      linalg.yield %out : f32
    } -> tensor<1xf32>
    %collapsed = tensor.collapse_shape %3 [[0]] : tensor<1xf32> into tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %collapsed into %arg15[%arg13] [1] [1] : tensor<1xf32> into tensor<1xf32>
      tensor.parallel_insert_slice %2 into %arg14[%arg13] [1] [1] : tensor<1xf32> into tensor<1xf32>
    }
  }
  return %1#1, %0 : tensor<1xf32>, tensor<1xf32>
}
