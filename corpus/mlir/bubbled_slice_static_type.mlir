// shapefuzz-case: 1
// about: A slice of dynamic type is replaced by a linalg op of static type
// listed: invalid-ir
// where: `BubbleUpExtractSliceOpPattern`
// origin: 5b380ad1efc6
// target: transforms
// passes: builtin.module(sf-bubble-up-slices)
// culprit: pattern BubbleUpExtractSliceOpPattern
// expect: MLIR 22.1.8: invalid-ir in sf-bubble-up-slices
// input: 1xf32=0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xf32>) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xf32>) {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  } -> tensor<1xf32>
  %extracted_slice = tensor.extract_slice %0[0] [%c1] [1] : tensor<1xf32> to tensor<?xf32>
  return %extracted_slice : tensor<?xf32>
}
