// shapefuzz-case: 1
// about: A generic that reads its init is given the padding value in its place
// listed: wrong-run
// where: `FusePadOp`
// origin: 279c2a0166d8
// target: transforms
// passes: builtin.module(sf-fuse-pad-with-producer)
// culprit: pattern FusePadOp
// expect: MLIR 22.1.8: wrong-result in sf-fuse-pad-with-producer
// input: f32=0
// input: 1xf32=1

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: f32, %arg1: tensor<1xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg1 : tensor<1xf32>) {
  ^bb0(%out: f32):
    linalg.yield %out : f32
  } -> tensor<1xf32>
  %padded = tensor.pad %0 low[1] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg0 : f32
  } : tensor<1xf32> to tensor<2xf32>
  return %padded : tensor<2xf32>
}
