// shapefuzz-case: 1
// about: With `--iree-stream-emulate-memset`, a fill of more than 4 GiB gets a thread for each byte, which is more than a launch may have
// listed: wrong-gpu
// where: code generation of `__builtin_splat_i8`
// needs: tensor<[0-9]{5,}x[0-9]{5,}x
// origin: ad2dbbae87b3
// target: iree
// chip: gfx942
// depth: module
// iree-flag: --iree-stream-emulate-memset=true
// lowering: plain
// culprit: pipeline TileAndFuse
// expect: IREE 3.14.0: wrong-result

func.func @main(%arg0: tensor<16385x65536xf32>) -> tensor<16385x65536xf32> {
  %cst = arith.constant 0.000000e+00 : f32
  %0 = linalg.fill ins(%cst : f32) outs(%arg0 : tensor<16385x65536xf32>) -> tensor<16385x65536xf32>
  return %0 : tensor<16385x65536xf32>
}
