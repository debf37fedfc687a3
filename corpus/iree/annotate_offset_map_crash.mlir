// shapefuzz-case: 1
// about: An elementwise op with two inputs, one with an offset in its map, crashes `inferConvolutionDims`
// listed: crash
// where: `iree-flow-annotate-dispatches`
// target: iree
// chip: cpu
// depth: module
// culprit: iree-flow-annotate-dispatches
// expect: IREE 3.14.0: crash in iree-flow-annotate-dispatches
// input: 2x3xi32=1
// input: 2x2xi32=3

func.func @main(%a: tensor<2x3xi32>, %b: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j + 1)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<2x3xi32>) outs(%b : tensor<2x2xi32>) {
  ^bb0(%x: i32, %out: i32):
    %1 = arith.addi %out, %x : i32
    linalg.yield %1 : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
