// shapefuzz-case: 1
// about: A 2-D read whose only use is as the destination of a `vector.insert`
// listed: crash
// where: `iree-codegen-vector-transfer-lowering`, `UnrollTransferReadConversion`
// upstream: unrolled_read_feeds_insert.mlir
// origin: be625eda9170
// target: iree
// passes: builtin.module(func.func(iree-codegen-vector-transfer-lowering))
// culprit: pattern lowering_n_d_unrolled::UnrollTransferReadConversion
// expect: IREE 3.14.0: crash in iree-codegen-vector-transfer-lowering
// input: 2x2xi32=[0 0][0 0]
// input: 1xi32=0
// input: i32=0

func.func @main(%arg0: memref<2x2xi32>, %arg1: vector<1xi32>, %arg2: i32) -> vector<2x1xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0, %c0], %arg2 : memref<2x2xi32>, vector<2x1xi32>
  %1 = vector.insert %arg1, %0 [0] : vector<1xi32> into vector<2x1xi32>
  return %1 : vector<2x1xi32>
}
