// shapefuzz-case: 1
// about: A pad of dynamic type is replaced by a value of static type
// listed: invalid-ir
// where: `FusePadOp`
// origin: 463621340b5f
// target: transforms
// passes: builtin.module(sf-fuse-pad-with-producer)
// culprit: pattern FusePadOp
// expect: MLIR 22.1.8: invalid-ir in sf-fuse-pad-with-producer
// input: 1xi32=-11
// input: i32=1

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xi32>, %arg1: i32) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg0 : tensor<1xi32>) {
  ^bb0(%out: i32):
    linalg.yield %out : i32
  } -> tensor<1xi32>
  %padded = tensor.pad %0 low[%c0] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : i32
  } : tensor<1xi32> to tensor<?xi32>
  return %padded : tensor<?xi32>
}
