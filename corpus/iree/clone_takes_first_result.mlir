// shapefuzz-case: 1
// about: A copy of the second result of a dispatch without operands becomes its first result
// listed: wrong-cpu
// where: scheduling: `canonicalize`, on `stream.async.clone`
// target: iree
// chip: cpu
// depth: module
// culprit: pipeline unknown
// expect: IREE 3.14.0: wrong-result
// input: 2xi32=10

func.func @main(%a: tensor<2xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %empty = tensor.empty() : tensor<4xi32>
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%empty, %empty : tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%out0: i32, %out1: i32):
    %i = linalg.index 0 : index
    %1 = arith.index_cast %i : index to i32
    %2 = arith.muli %1, %1 : i32
    linalg.yield %1, %2 : i32, i32
  } -> (tensor<4xi32>, tensor<4xi32>)
  %3 = tensor.insert_slice %a into %0#1[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %0#0, %0#1, %3 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
