// shapefuzz-case: 1
// about: The `mmt4d` microkernel gets only the outermost stride of an operand that is a slice
// listed: wrong-cpu
// where: `iree-codegen-lower-ukernel-ops-to-calls`
// origin: cf69463d0ae1
// target: iree
// chip: cpu
// depth: module
// culprit: iree-codegen-lower-ukernel-ops-to-calls
// expect: IREE 3.14.0: wrong-result in iree-codegen-lower-ukernel-ops-to-calls
// input: 1x2x1x2xi16=[[[1 1]][[1 1]]]
// input: 2x2x3x2xi16=[[[1 2][3 4][5 6]][[7 8][9 10][11 12]]][[[13 14][15 16][17 18]][[19 20][21 22][23 24]]]
// input: 1x2x1x2xi32=[[[0 0]][[0 0]]]

func.func @main(%arg0: tensor<1x2x1x2xi16>, %arg1: tensor<2x2x3x2xi16>, %arg2: tensor<1x2x1x2xi32>) -> tensor<1x2x1x2xi32> {
  %extracted_slice = tensor.extract_slice %arg1[0, 0, 0, 0] [2, 2, 2, 2] [1, 1, 1, 1] : tensor<2x2x3x2xi16> to tensor<2x2x2x2xi16>
  %0 = linalg.mmt4d ins(%arg0, %extracted_slice : tensor<1x2x1x2xi16>, tensor<2x2x2x2xi16>) outs(%arg2 : tensor<1x2x1x2xi32>) -> tensor<1x2x1x2xi32>
  return %0 : tensor<1x2x1x2xi32>
}
