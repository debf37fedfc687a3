// shapefuzz-case: 1
// about: Two results of a dispatch are tied to one init, and the first is unused. The report is closed as fixed
// listed: crash
// where: `iree-flow-canonicalize`
// report: https://github.com/iree-org/iree/issues/24385
// target: iree
// chip: cpu
// depth: module
// culprit: iree-flow-canonicalize
// expect: IREE 3.14.0: crash in iree-flow-canonicalize
// input: 2x2x2xi32=1
// input: 2x2xi32=2

func.func @main(%a: tensor<2x2x2xi32>, %init: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %c0 = arith.constant 0 : i32
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%a : tensor<2x2x2xi32>) outs(%init, %init : tensor<2x2xi32>, tensor<2x2xi32>) {
  ^bb0(%in: i32, %out0: i32, %out1: i32):
    %1 = arith.cmpi sgt, %in, %out0 : i32
    %2 = arith.select %1, %c0, %out1 : i32
    linalg.yield %in, %2 : i32, i32
  } -> (tensor<2x2xi32>, tensor<2x2xi32>)
  return %0#1 : tensor<2x2xi32>
}
