// shapefuzz-case: 1
// about: A rank-reducing slice of a pad
// listed: hang
// where: `iree-codegen-fuse-tensor-pad-with-consumer`
// timeout: 1s
// origin: 751d57959d11
// target: iree
// passes: builtin.module(func.func(iree-codegen-fuse-tensor-pad-with-consumer))
// culprit: iree-codegen-fuse-tensor-pad-with-consumer
// expect: IREE 3.14.0: hang in iree-codegen-fuse-tensor-pad-with-consumer
// input: 1xf32=0
// input: f32=0

func.func @main(%arg0: tensor<1xf32>, %arg1: f32) -> tensor<f32> {
  %padded = tensor.pad %arg0 low[0] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : f32
  } : tensor<1xf32> to tensor<1xf32>
  %extracted_slice = tensor.extract_slice %padded[0] [1] [1] : tensor<1xf32> to tensor<f32>
  return %extracted_slice : tensor<f32>
}
