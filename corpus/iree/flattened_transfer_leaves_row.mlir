// shapefuzz-case: 1
// about: A transfer that runs past its row reads the next row in place of the padding
// listed: wrong-pass
// where: `iree-codegen-decompose-memrefs`, `FlattenVectorTransferRead` and its twin for writes
// origin: 465fa679179f
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-memrefs))
// culprit: pattern FlattenVectorTransferRead
// expect: IREE 3.14.0: wrong-result in iree-codegen-decompose-memrefs
// input: 2x2xi32=[1 1][1 1]
// input: index=1
// input: index=0
// input: i32=0

func.func @main(%arg0: memref<2x2xi32>, %arg1: index, %arg2: index, %arg3: i32) -> vector<2xi32> {
  %0 = vector.transfer_read %arg0[%arg2, %arg1], %arg3 : memref<2x2xi32>, vector<2xi32>
  return %0 : vector<2xi32>
}
