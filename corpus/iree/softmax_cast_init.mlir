// shapefuzz-case: 1
// about: A softmax whose init is a cast leaves a slice of the wrong type
// listed: invalid-ir
// where: `iree-codegen-decompose-softmax`
// origin: 3f8bfaf6c1cb
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-decompose-softmax
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-softmax
// input: 1x1xf32=[0]
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<?x1xf32>, %arg1: tensor<1x?xf32>) -> tensor<?x1xf32> {
  %cast = tensor.cast %arg1 : tensor<1x?xf32> to tensor<?x1xf32>
  %0 = linalg.softmax dimension(1) ins(%arg0 : tensor<?x1xf32>) outs(%cast : tensor<?x1xf32>) -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}
