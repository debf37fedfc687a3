// shapefuzz-case: 1
// about: With data tiling for gfx942, a contraction that accumulates in `f16`, or multiplies `i32`, is not legalized
// listed: refusal
// where: `iree-codegen-materialize-device-encoding`
// origin: 4046428c9ca4
// target: iree
// chip: gfx942
// depth: module
// iree-flag: --iree-dispatch-creation-data-tiling
// culprit: iree-codegen-materialize-device-encoding
// expect: IREE 3.14.0: compile-failure in iree-codegen-materialize-device-encoding
// input: 2x1xi32=[0][0]
// input: 1x1xi32=[0]
// input: 2x1xi32=[0][0]

func.func @main(%arg0: tensor<2x1xi32>, %arg1: tensor<1x1xi32>, %arg2: tensor<2x1xi32>) -> tensor<2x1xi32> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<2x1xi32>, tensor<1x1xi32>) outs(%arg2 : tensor<2x1xi32>) -> tensor<2x1xi32>
  return %0 : tensor<2x1xi32>
}
