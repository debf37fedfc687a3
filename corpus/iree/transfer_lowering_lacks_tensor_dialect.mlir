// shapefuzz-case: 1
// about: A transfer on a tensor, where nothing has loaded the tensor dialect
// listed: crash
// where: `iree-codegen-vector-transfer-lowering`
// contrived: a pipeline has loaded it
// origin: 20235c2a39de
// target: iree
// passes: builtin.module(func.func(iree-codegen-vector-transfer-lowering))
// culprit: pattern MaterializeTransferMask
// expect: IREE 3.14.0: crash in iree-codegen-vector-transfer-lowering
// input: 1xi32=0
// input: index=0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: i32) -> vector<1xi32> {
  %0 = vector.transfer_read %arg0[%arg1], %arg2 : tensor<1xi32>, vector<1xi32>
  return %0 : vector<1xi32>
}
