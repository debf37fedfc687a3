// shapefuzz-case: 1
// about: With data tiling for gfx950, a batch_matmul of i32 is not legalized
// same-cause: data_tiled_i32_not_legalized.mlir
// origin: e2a6e81f758b
// target: iree
// chip: gfx950
// depth: module
// iree-flag: --iree-dispatch-creation-data-tiling=true
// culprit: iree-codegen-materialize-device-encoding
// expect: IREE 3.14.0: compile-failure in iree-codegen-materialize-device-encoding
// input: 2x1x1xi32=[[0]][[0]]
// input: 2x1x1xi32=[[0]][[0]]
// input: 2x1x1xi32=[[0]][[0]]

func.func @main(%arg0: tensor<2x1x1xi32>, %arg1: tensor<2x1x1xi32>, %arg2: tensor<2x1x1xi32>) -> tensor<2x1x1xi32> {
  %0 = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%arg0, %arg1 : tensor<2x1x1xi32>, tensor<2x1x1xi32>) outs(%arg2 : tensor<2x1x1xi32>) -> tensor<2x1x1xi32>
  return %0 : tensor<2x1x1xi32>
}
