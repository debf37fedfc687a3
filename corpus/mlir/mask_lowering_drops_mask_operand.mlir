// shapefuzz-case: 1
// about: A transfer inside a `vector.mask` loses the mask that it has as an operand
// listed: wrong-read
// where: `lower-vector-mask`, `MaskedTransferWriteOpPattern`
// contrived: the transfer has two masks
// origin: 5302c93ea9a5
// target: transforms
// passes: builtin.module(func.func(lower-vector-mask))
// culprit: pattern MaskedTransferWriteOpPattern
// expect: MLIR 22.1.8: wrong-result in lower-vector-mask
// input: index=0
// input: 1xf32=0
// input: 1xi1=1
// input: 1xf32=1
// input: 1xi1=0

func.func @main(%arg0: index, %arg1: vector<1xf32>, %arg2: vector<1xi1>, %arg3: memref<1xf32>, %arg4: vector<1xi1>) {
  vector.mask %arg2 { vector.transfer_write %arg1, %arg3[%arg0], %arg4 : vector<1xf32>, memref<1xf32> } : vector<1xi1>
  return
}
