// shapefuzz-case: 1
// about: A constant size of an `expand_shape` makes a stride static that its type leaves dynamic
// listed: invalid-ir
// where: `iree-codegen-expand-strided-metadata`
// origin: 17b403197a3a
// target: iree
// passes: builtin.module(func.func(iree-codegen-expand-strided-metadata{allow-unresolved=true allow-subview-expansion=true}))
// culprit: pattern ReshapeFolder
// expect: IREE 3.14.0: invalid-ir in iree-codegen-expand-strided-metadata
// input: 1xf32=8

func.func @main(%arg0: memref<?xf32>) -> memref<1x?xf32> {
  %c1 = arith.constant 1 : index
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [1, %c1] : memref<?xf32> into memref<1x?xf32>
  return %expand_shape : memref<1x?xf32>
}
