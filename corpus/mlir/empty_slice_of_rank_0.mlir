// shapefuzz-case: 1
// about: An empty slice of an `expand_shape` from rank 0 becomes an expansion of one element to none
// listed: wrong-read
// where: `BubbleUpExtractSliceThroughExpandShape`
// contrived: it slices nothing out of one element
// origin: b70bdea91e09
// target: transforms
// passes: builtin.module(sf-bubble-up-slices)
// culprit: pattern BubbleUpExtractSliceThroughExpandShape
// expect: MLIR 22.1.8: wrong-result in sf-bubble-up-slices
// input: 1xi32=0
// input: i32=0

#map = affine_map<(d0) -> (-d0 + 1)>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<i32>) -> tensor<1xi32> {
  %expanded = tensor.expand_shape %arg1 [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %0 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %arg0) -> (tensor<1xi32>) {
    %1 = affine.min #map(%arg2)
    %extracted_slice = tensor.extract_slice %expanded[%arg2] [%1] [1] : tensor<1xi32> to tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2] [%1] [1] : tensor<?xi32> into tensor<1xi32>
    }
  }
  return %0 : tensor<1xi32>
}
