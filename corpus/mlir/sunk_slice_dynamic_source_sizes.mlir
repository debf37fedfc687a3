// shapefuzz-case: 1
// about: The new slice has no operand for its dynamic size
// same-cause: sunk_slice_dynamic_source.mlir
// origin: 9a1449b97f10
// target: transforms
// passes: builtin.module(sf-sink-slices)
// culprit: pattern PushDownExtractSliceOpThroughGenericOp
// expect: MLIR 22.1.8: invalid-ir in sf-sink-slices
// input: 4x6x6xf64=[[0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0]][[0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0]][[0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0]][[0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0][0 0 0 0 0 0]]
// input: 2x2x3x7xf64=[[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]][[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]][[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]][[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]]
// input: index=0
// input: 2x2x3x7xf64=[[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]][[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]][[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]][[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]]
// input: i1=0
// input: 2x2x3x7xf64=[[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]][[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]][[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]][[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]]
// input: 1x1x3x1xf64=[[[0][0][0]]]
// input: 1x1x3x7xf64=[[[0 0 0 0 0 0 0][0 0 0 0 0 0 0][0 0 0 0 0 0 0]]]

#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
func.func @main(%arg0: memref<4x6x6xf64>, %arg1: tensor<2x2x3x7xf64>, %arg2: index, %arg3: tensor<2x2x3x7xf64>, %arg4: i1, %arg5: tensor<2x2x3x7xf64>, %arg6: tensor<1x1x3x?xf64>, %arg7: tensor<1x1x3x7xf64>) {
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %cst = arith.constant 0.000000e+00 : f64
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = scf.if %arg4 -> (tensor<2x2x3x7xf64>) {
    memref.store %cst, %arg0[%arg2, %c4, %c4] : memref<4x6x6xf64>
    %1 = scf.forall (%arg8, %arg9) in (2, 2) shared_outs(%arg10 = %arg1) -> (tensor<2x2x3x7xf64>) {
      %extracted_slice = tensor.extract_slice %arg3[%arg8, %arg9, 0, 0] [1, 1, 3, 7] [1, 1, 1, 1] : tensor<2x2x3x7xf64> to tensor<1x1x3x7xf64>
      %2 = scf.for %arg11 = %c0 to %c7 step %c6 iter_args(%arg12 = %arg7) -> (tensor<1x1x3x7xf64>) {
        %extracted_slice_0 = tensor.extract_slice %extracted_slice[0, 0, 0, %arg11] [1, 1, 3, %arg11] [1, 1, 1, 1] : tensor<1x1x3x7xf64> to tensor<1x1x3x?xf64>
        %3 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice_0 : tensor<1x1x3x?xf64>) outs(%arg6 : tensor<1x1x3x?xf64>) {
        ^bb0(%in: f64, %out: f64):
          linalg.yield %out : f64
        } -> tensor<1x1x3x?xf64>
        %inserted_slice = tensor.insert_slice %3 into %arg12[0, 0, 0, %arg11] [1, 1, 3, %arg11] [1, 1, 1, 1] : tensor<1x1x3x?xf64> into tensor<1x1x3x7xf64>
        scf.yield %inserted_slice : tensor<1x1x3x7xf64>
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %2 into %arg10[%arg8, %arg9, 0, 0] [1, 1, 3, 7] [1, 1, 1, 1] : tensor<1x1x3x7xf64> into tensor<2x2x3x7xf64>
      }
    }
    scf.yield %1 : tensor<2x2x3x7xf64>
  } else {
    scf.yield %arg5 : tensor<2x2x3x7xf64>
  }
  return
}
