// shapefuzz-case: 1
// about: A `nofold` pad that adds nothing becomes a `bufferization.alloc_tensor`
// listed: refusal
// where: `iree-hal-conversion`
// origin: 02cd95dfea15
// target: iree
// chip: cpu
// depth: module
// culprit: iree-hal-conversion
// expect: IREE 3.14.0: compile-failure in iree-hal-conversion
// input: f32=0
// input: f32=0

func.func @main(%arg0: tensor<f32>, %arg1: f32) -> tensor<f32> {
  %padded = tensor.pad %arg0 nofold low[] high[] {
    tensor.yield %arg1 : f32
  } : tensor<f32> to tensor<f32>
  return %padded : tensor<f32>
}
