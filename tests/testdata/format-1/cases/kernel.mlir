// shapefuzz-case: 1
// about: Code generation with TileAndFuse gives a wrong result
// origin: 1924c038eebc
// target: iree
// chip: gfx942
// depth: module
// expect: IREE 3.14.0: wrong-result
// input: 2x2x1xi32=[[-5][-3]][[5][-1]]
// input: 2x1x2xi32=[[5 -16]][[6 -17]]
// input: 2x2xi32=[10 -18][11 8]

func.func @main(%arg0: tensor<2x2x1xi32>, %arg1: tensor<2x1x2xi32>, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.batch_reduce_matmul ins(%arg0, %arg1 : tensor<2x2x1xi32>, tensor<2x1x2xi32>) outs(%arg2 : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
