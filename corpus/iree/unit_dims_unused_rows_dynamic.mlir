// shapefuzz-case: 1
// about: DropUnitDims in iree-dispatch-creation-fold-unit-extent-dims brings in undefined behaviour on linalg.pooling_nhwc_sum with a dynamic shape and a reduction
// same-cause: unit_dims_unused_rows.mlir
// origin: beba2ab2858b
// target: iree
// chip: gfx942
// depth: dispatches
// culprit: pattern DropUnitDims
// expect: IREE 3.14.0: wrong-result in iree-dispatch-creation-fold-unit-extent-dims
// input: 1x3x1x1xf32=[[[0]][[0]][[0]]]
// input: 1x2x1x1xf32=[[[0]][[0]]]
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<1x?x1x1xf32>, %arg1: tensor<1x2x1x1xf32>, %arg2: tensor<1x1xf32>) -> tensor<1x2x1x1xf32> {
  %0 = linalg.pooling_nhwc_sum ins(%arg0, %arg2 : tensor<1x?x1x1xf32>, tensor<1x1xf32>) outs(%arg1 : tensor<1x2x1x1xf32>) -> tensor<1x2x1x1xf32>
  return %0 : tensor<1x2x1x1xf32>
}
