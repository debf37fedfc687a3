// shapefuzz-case: 1
// about: The slice then does not fit the generic that reads it
// same-cause: extract_slice_wrong_unit_dim.mlir
// origin: 6fff71c21fc6
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: canonicalize
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1x2x1xi32=[[0][0]]

#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<1x2x1xi32>) -> tensor<1x2x1xi32> {
  %c1 = arith.constant 1 : index
  %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<1x2x1xi32> to tensor<?x2xi32>
  %0 = tensor.empty(%c1) : tensor<?x2xi32>
  %1 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice : tensor<?x2xi32>) outs(%0 : tensor<?x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<?x2xi32>
  %inserted_slice = tensor.insert_slice %1 into %arg0[0, 0, 0] [%c1, 2, 1] [1, 1, 1] : tensor<?x2xi32> into tensor<1x2x1xi32>
  return %inserted_slice : tensor<1x2x1xi32>
}
