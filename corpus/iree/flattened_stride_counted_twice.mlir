// shapefuzz-case: 1
// about: The flat memref keeps the inner stride, which the flat index has too
// listed: wrong-pass
// where: `iree-codegen-decompose-memrefs`, `FlattenMemrefLoad`
// origin: 92fe94b9a46f
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-memrefs))
// culprit: pattern FlattenMemrefLoad
// expect: IREE 3.14.0: wrong-result in iree-codegen-decompose-memrefs
// input: 1x3xi32=[1 2 3]
// input: index=1
// input: index=0

func.func @main(%arg0: memref<1x3xi32, strided<[3, 2]>>, %arg1: index, %arg2: index) -> i32 {
  %0 = memref.load %arg0[%arg2, %arg1] : memref<1x3xi32, strided<[3, 2]>>
  return %0 : i32
}
