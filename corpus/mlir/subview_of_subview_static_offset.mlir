// shapefuzz-case: 1
// about: A constant offset becomes static, and the type stays dynamic
// listed: invalid-ir
// where: `fold-memref-alias-ops`, `SubViewOfSubViewFolder`
// origin: a1745cc4d2e4
// target: transforms
// passes: builtin.module(fold-memref-alias-ops)
// culprit: pattern SubViewOfSubViewFolder
// expect: MLIR 22.1.8: invalid-ir in fold-memref-alias-ops
// input: 1xi32=-15

func.func @main(%arg0: memref<1xi32>) -> memref<1xi32, strided<[1], offset: ?>> {
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg0[0] [1] [1] : memref<1xi32> to memref<1xi32, strided<[1]>>
  %subview_0 = memref.subview %subview[%c0] [1] [1] : memref<1xi32, strided<[1]>> to memref<1xi32, strided<[1], offset: ?>>
  return %subview_0 : memref<1xi32, strided<[1], offset: ?>>
}
