// shapefuzz-case: 1
// about: A leading unit dim that may be out of bounds loses its check
// listed: wrong-run
// where: `CastAwayTransferReadLeadingOneDim` and its twin for writes
// origin: 882a757f64d6
// target: transforms
// passes: builtin.module(sf-drop-vector-unit-dims)
// culprit: pattern CastAwayTransferReadLeadingOneDim
// culprit: pattern CastAwayTransferWriteLeadingOneDim
// expect: MLIR 22.1.8: wrong-result in sf-drop-vector-unit-dims
// input: 1x2xf32=[-2 2]
// input: index=1
// input: f32=-6

func.func @main(%arg0: tensor<1x2xf32>, %arg1: index, %arg2: f32) -> vector<1x1xf32> {
  %0 = vector.transfer_read %arg0[%arg1, %arg1], %arg2 : tensor<1x2xf32>, vector<1x1xf32>
  return %0 : vector<1x1xf32>
}
