// shapefuzz-case: 1
// about: A `matvec` of one row of 32, on gfx1100
// listed: crash
// where: `iree-llvmgpu-select-lowering-strategy`
// origin: dcca877f0b01
// target: iree
// chip: gfx1100
// depth: module
// culprit: iree-llvmgpu-select-lowering-strategy
// expect: IREE 3.14.0: crash in iree-llvmgpu-select-lowering-strategy
// input: 1x32xf32=[-3 -11 9 -10 6 -7 5 -4 -6 4 4 -1 1 2 7 5 -2 1 -3 -5 8 2 -8 10 3 -5 -2 -4 -9 3 -1 11]
// input: 32xf32=-3 -5 -9 5 1 3 11 -1 4 -10 2 8 -1 10 -2 2 -4 5 7 -8 6 -4 -3 -7 4 9 1 -11 -5 3 -6 -2
// input: 1xf32=7

func.func @main(%arg0: tensor<1x32xf32>, %arg1: tensor<32xf32>, %arg2: tensor<1xf32>) -> tensor<1xf32> {
  %0 = linalg.matvec ins(%arg0, %arg1 : tensor<1x32xf32>, tensor<32xf32>) outs(%arg2 : tensor<1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
