// shapefuzz-case: 1
// about: The new init of a slice from a dynamic source has no size
// listed: invalid-ir
// where: `PushDownExtractSliceOpThroughGenericOp`
// origin: 276920b17b2b
// target: transforms
// passes: builtin.module(sf-sink-slices)
// culprit: pattern PushDownExtractSliceOpThroughGenericOp
// expect: MLIR 22.1.8: invalid-ir in sf-sink-slices
// input: 1xi32=0
// input: 1xi32=0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %extracted_slice = tensor.extract_slice %arg0[0] [1] [1] : tensor<?xi32> to tensor<1xi32>
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<1xi32>) outs(%arg1 : tensor<1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
