// shapefuzz-case: 1
// about: A tensor that is an init and is also returned is overwritten
// listed: wrong-cpu
// where: scheduling
// report: https://github.com/iree-org/iree/issues/24665
// report: https://github.com/iree-org/iree/issues/16168
// target: iree
// chip: cpu
// depth: module
// culprit: pipeline unknown
// expect: IREE 3.14.0: wrong-result
// input: 2x2xi32=1 2 3 4
// input: 2x2xi32=10

func.func @main(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %0 = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %b, %0 : tensor<2x2xi32>, tensor<2x2xi32>
}
