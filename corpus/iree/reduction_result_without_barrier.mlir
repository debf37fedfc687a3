// shapefuzz-case: 1
// about: With a transposed init, one thread writes the result to LDS, and all copy it out with no barrier
// listed: wrong-gpu
// where: `iree-llvmgpu-vector-distribute`
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-llvmgpu-vector-distribute
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-vector-distribute
// input: 2x256x5xf32=1
// input: 5x2xf32=0

func.func @main(%a: tensor<2x256x5xf32>, %b: tensor<5x2xf32>) -> tensor<2x5xf32> {
  %empty = tensor.empty() : tensor<2x5xf32>
  %init = linalg.transpose ins(%b : tensor<5x2xf32>) outs(%empty : tensor<2x5xf32>) permutation = [1, 0]
  %0 = linalg.reduce { arith.addf } ins(%a : tensor<2x256x5xf32>) outs(%init : tensor<2x5xf32>) dimensions = [1]
  return %0 : tensor<2x5xf32>
}
