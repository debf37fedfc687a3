// shapefuzz-case: 1
// about: A dynamic pack with a tile of 1 gets workgroup ids with a basis of zero
// listed: invalid-ir
// where: `iree-codegen-reconcile-translation-info`
// origin: 7cf01efa3e28
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-reconcile-translation-info
// expect: IREE 3.14.0: invalid-ir in iree-codegen-reconcile-translation-info
// input: 1x3xi32=[-14 13 8]

func.func @main(%arg0: tensor<1x?xi32>) -> tensor<1x?x1xi32> {
  %c1 = arith.constant 1 : index
  %dim = tensor.dim %arg0, %c1 : tensor<1x?xi32>
  %0 = tensor.empty(%dim) : tensor<1x?x1xi32>
  %pack = linalg.pack %arg0 inner_dims_pos = [1] inner_tiles = [1] into %0 : tensor<1x?xi32> -> tensor<1x?x1xi32>
  return %pack : tensor<1x?x1xi32>
}
