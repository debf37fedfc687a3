// shapefuzz-case: 1
// about: A pack of a splat is folded to a splat, although its padding value is no constant
// listed: wrong-run
// where: the folder of `linalg.pack`
// needs: padding_value
// origin: a727851d3f7c
// target: transforms
// passes: builtin.module(int-range-optimizations)
// culprit: a folder
// expect: MLIR 22.1.8: wrong-result in int-range-optimizations
// input: i32=0
// input: 1x2xi32=[0 0]

func.func @main(%arg0: i32, %arg1: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %cst = arith.constant dense<1> : tensor<1xi32>
  %pack = linalg.pack %cst padding_value(%arg0 : i32) inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<1xi32> -> tensor<1x2xi32>
  return %pack : tensor<1x2xi32>
}
