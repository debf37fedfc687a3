// shapefuzz-case: 1
// about: With data tiling for gfx942, a batch_matmul that accumulates in f16 is not legalized
// same-cause: data_tiled_i32_not_legalized.mlir
// says: 'linalg.batch_matmul' that was explicitly marked illegal
// target: iree
// chip: gfx942
// depth: module
// iree-flag: --iree-dispatch-creation-data-tiling
// culprit: iree-codegen-materialize-device-encoding
// expect: IREE 3.14.0: compile-failure in iree-codegen-materialize-device-encoding

func.func @main(%a: tensor<1x10x10xf16>, %b: tensor<1x10x1xf16>, %init: tensor<1x10x1xf16>) -> tensor<1x10x1xf16> {
  %0 = linalg.batch_matmul ins(%a, %b : tensor<1x10x10xf16>, tensor<1x10x1xf16>) outs(%init : tensor<1x10x1xf16>) -> tensor<1x10x1xf16>
  return %0 : tensor<1x10x1xf16>
}
