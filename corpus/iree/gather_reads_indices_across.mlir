// shapefuzz-case: 1
// about: The indices of an `iree_linalg_ext.gather` are read along their last dim, of size 1, and not along the batch
// listed: wrong-pass
// where: `iree-codegen-generic-vectorization`
// needs: iree_linalg_ext\.gather
// origin: 200d06114b70
// target: iree
// passes: builtin.module(func.func(iree-codegen-generic-vectorization))
// culprit: iree-codegen-generic-vectorization
// expect: IREE 3.14.0: wrong-result in iree-codegen-generic-vectorization
// input: 1x1xi32=[0]
// input: 2x1xi32=[0][0]
// input: 2x1xi32=[0][0]

func.func @main(%arg0: tensor<1x1xi32>, %arg1: tensor<2x1xi32>, %arg2: tensor<2x1xi32>) -> tensor<2x1xi32> {
  %0 = "iree_linalg_ext.gather"(%arg0, %arg1, %arg2) <{dimension_map = array<i64: 0>}> : (tensor<1x1xi32>, tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x1xi32>
  return %0 : tensor<2x1xi32>
}
