// shapefuzz-case: 1
// about: A producer with two users is fused into the one that reads only part of it
// listed: wrong-cpu
// where: `iree-dispatch-creation-fuse-multi-use-elementwise-producer`
// target: iree
// chip: cpu
// depth: dispatches
// culprit: iree-dispatch-creation-fuse-multi-use-elementwise-producer
// expect: IREE 3.14.0: wrong-result in iree-dispatch-creation-fuse-multi-use-elementwise-producer
// input: 8xi32=1 2 3 4 5 6 7 8

func.func @main(%a: tensor<8xi32>) -> (tensor<8xi32>, tensor<4xi32>) {
  %0 = arith.muli %a, %a : tensor<8xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%0 : tensor<8xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    %2 = arith.addi %in, %in : i32
    linalg.yield %2 : i32
  } -> tensor<4xi32>
  return %0, %1 : tensor<8xi32>, tensor<4xi32>
}
