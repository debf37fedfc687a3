// shapefuzz-case: 1
// about: A write of one element that may be out of bounds becomes a plain store
// listed: wrong-read
// where: `RewriteScalarWrite`
// target: transforms
// passes: builtin.module(sf-scalarize-vector-transfers)
// culprit: pattern RewriteScalarWrite
// expect: MLIR 22.1.8: wrong-result in sf-scalarize-vector-transfers
// input: 2xi32=1 1
// input: 1xi32=5
// input: index=2

func.func @main(%m: memref<2xi32>, %v: vector<1xi32>, %i: index) {
  vector.transfer_write %v, %m[%i] : vector<1xi32>, memref<2xi32>
  return
}
