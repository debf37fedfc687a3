// shapefuzz-case: 1
// about: A reduction dim is padded with poison, which is then summed
// listed: wrong-read
// where: `PushDownExtractSliceOpThroughGenericOp`
// target: transforms
// passes: builtin.module(sf-sink-slices)
// culprit: pattern PushDownExtractSliceOpThroughGenericOp
// expect: MLIR 22.1.8: wrong-result in sf-sink-slices

func.func @main(%t: tensor<8xi32>, %init: tensor<i32>, %n: index) -> tensor<i32> {
  %s = tensor.extract_slice %t[0] [%n] [1] : tensor<8xi32> to tensor<?xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} ins(%s : tensor<?xi32>) outs(%init : tensor<i32>) {
  ^bb0(%x: i32, %sum: i32):
    %next = arith.addi %sum, %x : i32
    linalg.yield %next : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}
