// shapefuzz-case: 1
// about: A 2-D read whose only use is as the destination of a `vector.insert`
// listed: crash
// where: `convert-vector-to-scf` with `full-unroll`, `UnrollTransferReadConversion`
// origin: 859e47bb5038
// target: transforms
// passes: builtin.module(convert-vector-to-scf{full-unroll=true})
// culprit: pattern lowering_n_d_unrolled::UnrollTransferReadConversion
// expect: MLIR 22.1.8: crash in convert-vector-to-scf
// input: 1xi32=0
// input: 1x1xi32=[0]
// input: i32=0
// input: index=0

func.func @main(%arg0: vector<1xi32>, %arg1: memref<1x1xi32>, %arg2: i32, %arg3: index) -> vector<1x1xi32> {
  %0 = vector.transfer_read %arg1[%arg3, %arg3], %arg2 : memref<1x1xi32>, vector<1x1xi32>
  %1 = vector.insert %arg0, %0 [0] : vector<1xi32> into vector<1x1xi32>
  return %1 : vector<1x1xi32>
}
