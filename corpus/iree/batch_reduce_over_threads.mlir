// shapefuzz-case: 1
// about: The outer reduction loop of `batch_reduce_matmul` or `mmt4d` is spread over threads
// listed: wrong-gpu
// where: `iree-codegen-gpu-apply-tiling-level`, as `iree-llvmgpu-select-lowering-strategy` tells it to
// needs: batch_reduce_matmul|mmt4d|"reduction".*"reduction"
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-gpu-apply-tiling-level
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-apply-tiling-level
// input: 2x4x4xi32=1
// input: 2x4x4xi32=1
// input: 4x4xi32=0

func.func @main(%a: tensor<2x4x4xi32>, %b: tensor<2x4x4xi32>, %init: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %0 = linalg.batch_reduce_matmul ins(%a, %b : tensor<2x4x4xi32>, tensor<2x4x4xi32>) outs(%init : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %0 : tensor<4x4xi32>
}
