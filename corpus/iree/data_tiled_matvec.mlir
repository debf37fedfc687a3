// shapefuzz-case: 1
// about: Data tiling of a matrix-vector product for a GPU makes a `collapse_shape` of the wrong rank
// listed: invalid-ir
// where: `iree-codegen-materialize-device-encoding`
// report: https://github.com/iree-org/iree/issues/23046
// target: iree
// chip: gfx942
// iree-flag: --iree-dispatch-creation-data-tiling=true
// depth: module
// culprit: iree-codegen-materialize-device-encoding
// expect: IREE 3.14.0: invalid-ir in iree-codegen-materialize-device-encoding

func.func @main(%a: tensor<5x4xf16>, %b: tensor<4xf16>) -> tensor<5xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<5xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<5xf32>) -> tensor<5xf32>
  %0 = linalg.matvec ins(%a, %b : tensor<5x4xf16>, tensor<4xf16>) outs(%init : tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}
