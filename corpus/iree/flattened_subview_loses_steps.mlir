// shapefuzz-case: 1
// about: The steps of a subview are left out of its strides
// listed: wrong-pass
// where: `iree-codegen-decompose-memrefs`, `FlattenSubview`
// origin: a9c8b8361198
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-memrefs))
// culprit: pattern FlattenSubview
// expect: IREE 3.14.0: wrong-result in iree-codegen-decompose-memrefs
// input: 3x1xi32=[1][2][3]

func.func @main(%arg0: memref<3x?xi32>) -> memref<2x1xi32, strided<[?, 1]>> {
  %subview = memref.subview %arg0[0, 0] [2, 1] [2, 1] : memref<3x?xi32> to memref<2x1xi32, strided<[?, 1]>>
  return %subview : memref<2x1xi32, strided<[?, 1]>>
}
