// shapefuzz-case: 1
// about: A slice moves above a generic, whose `linalg.index` then lacks the offset
// same-cause: pack_stale_index.mlir
// origin: 5503590b2d1e
// target: transforms
// passes: builtin.module(sf-bubble-up-slices)
// culprit: pattern BubbleUpExtractSliceOpPattern
// expect: MLIR 22.1.8: wrong-result in sf-bubble-up-slices
// input: 2xi32=0 0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<2xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<2xi32>) {
  ^bb0(%out: i32):
    %1 = linalg.index 0 : index
    %2 = arith.index_cast %1 : index to i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  %extracted_slice = tensor.extract_slice %0[1] [1] [1] : tensor<2xi32> to tensor<1xi32>
  return %extracted_slice : tensor<1xi32>
}
