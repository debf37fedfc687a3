// shapefuzz-case: 1
// about: An extract at a position out of range, which is poison, becomes a load out of bounds
// listed: wrong-read
// where: `ExtractOpFromLoad`, `RewriteScalarExtractOfTransferRead`
// culprit: pattern RewriteScalarExtractOfTransferRead
// contrived: the program extracts out of range and discards the result
// target: transforms
// passes: builtin.module(sf-sink-vector-ops)
// culprit: pattern ExtractOpFromLoad
// expect: MLIR 22.1.8: wrong-result in sf-sink-vector-ops

func.func @main(%m: memref<4xi32>, %i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i32
  %v = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  %e = vector.extract %v[%i] : i32 from vector<4xi32>
  %inside = arith.cmpi ult, %i, %c4 : index
  %r = arith.select %inside, %e, %zero : i32
  return %r : i32
}
