// shapefuzz-case: 1
// about: A constant inside a pad's region is used after the region is erased
// listed: invalid-ir
// where: `iree-codegen-tile-large-tensors`
// upstream: pad_constant_used_after_erase.mlir
// origin: 99356cdd1beb
// target: iree
// passes: builtin.module(func.func(iree-codegen-tile-large-tensors))
// culprit: iree-codegen-tile-large-tensors
// expect: IREE 3.14.0: invalid-ir in iree-codegen-tile-large-tensors
// input: 1xi32=0
// input: 1x1xi32=[0]

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1x1xi32>) -> tensor<1xi32> {
  %padded = tensor.pad %arg1 low[0, 0] high[0, 1] {
  ^bb0(%arg2: index, %arg3: index):
    %c0_i32 = arith.constant 0 : i32
    tensor.yield %c0_i32 : i32
  } : tensor<1x1xi32> to tensor<1x2xi32>
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%padded : tensor<1x2xi32>) outs(%arg0 : tensor<1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %out : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
