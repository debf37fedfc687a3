// shapefuzz-case: 1
// about: Folding subviews with dynamic strides gives a rank-reduced layout that does not verify
// listed: invalid-ir
// where: `iree-codegen-fold-memref-alias-ops`
// origin: 3301358b9e00
// target: iree
// chip: gfx1100
// depth: module
// culprit: pattern SubViewOfSubViewFolder
// expect: IREE 3.14.0: invalid-ir in iree-codegen-fold-memref-alias-ops
// input: 2x1x2xf32=[[0 0]][[0 0]]
// input: 2xf32=0 0

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d1)>
func.func @main(%arg0: tensor<2x1x?xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [2, 1, 2] [1, 1, 1] : tensor<2x1x?xf32> to tensor<2x2xf32>
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction", "parallel"]} ins(%extracted_slice : tensor<2x2xf32>) outs(%arg1 : tensor<2xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %out : f32
  } -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
