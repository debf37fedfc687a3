// shapefuzz-case: 1
// about: A pack of a splat is folded to a splat, although its padding value is no constant
// listed: wrong-pass
// upstream: pack_of_splat_loses_padding.mlir
// where: the folder of `linalg.pack`
// needs: padding_value
// origin: ef69b0f8e108
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic))
// culprit: a folder
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: i32=0
// input: 1x2xi32=[0 0]

func.func @main(%arg0: i32, %arg1: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %cst = arith.constant dense<1> : tensor<1xi32>
  %pack = linalg.pack %cst padding_value(%arg0 : i32) inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<1xi32> -> tensor<1x2xi32>
  return %pack : tensor<1x2xi32>
}
