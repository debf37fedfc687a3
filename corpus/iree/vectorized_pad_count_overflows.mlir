// shapefuzz-case: 1
// about: The elements along the padded dims are counted in an `int`, so past 2^31 none is read. Only the prover found it
// listed: wrong-pass
// where: `iree-codegen-vectorize-tensor-pad`, `VectorizePadWithConditions`
// contrived: no vector is that long
// origin: dbbc32ab6284
// target: iree
// passes: builtin.module(func.func(iree-codegen-vectorize-tensor-pad))
// culprit: pattern iree_compiler::VectorizePadWithConditions
// expect: IREE 3.14.0: index-mismatch in iree-codegen-vectorize-tensor-pad

func.func @main(%arg0: tensor<2345144508xi32>) -> tensor<2345144509xi32> {
  %padded = tensor.pad %arg0 low[1] high[0] {
  ^bb0(%arg1: index):
    %c0_i32 = arith.constant 0 : i32
    tensor.yield %c0_i32 : i32
  } : tensor<2345144508xi32> to tensor<2345144509xi32>
  return %padded : tensor<2345144509xi32>
}
