// shapefuzz-case: 1
// about: With masking, a pad or a pack of rank 0
// listed: crash
// where: `iree-codegen-generic-vectorization`
// contrived: the op does nothing
// origin: 4632fe594033
// target: iree
// passes: builtin.module(func.func(iree-codegen-generic-vectorization{enable-vector-masking=true}))
// culprit: iree-codegen-generic-vectorization
// expect: IREE 3.14.0: crash in iree-codegen-generic-vectorization
// input: i32=-15

func.func @main(%arg0: tensor<i32>) -> tensor<i32> {
  %padded = tensor.pad %arg0 low[] high[] {
    %c0_i32 = arith.constant 0 : i32
    tensor.yield %c0_i32 : i32
  } : tensor<i32> to tensor<i32>
  return %padded : tensor<i32>
}
