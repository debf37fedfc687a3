// shapefuzz-case: 1
// about: A constant offset becomes static, and the type stays dynamic
// listed: invalid-ir
// where: `iree-codegen-decompose-memrefs`, `FlattenSubview`
// origin: a54e39bba869
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-memrefs))
// culprit: pattern FlattenSubview
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-memrefs
// input: 1x1xf32=[-7]

func.func @main(%arg0: memref<1x1xf32>) -> memref<1xf32, strided<[1], offset: ?>> {
  %c0 = arith.constant 0 : index
  %subview = memref.subview %arg0[%c0, 0] [1, 1] [1, 1] : memref<1x1xf32> to memref<1xf32, strided<[1], offset: ?>>
  return %subview : memref<1xf32, strided<[1], offset: ?>>
}
