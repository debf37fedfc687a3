// shapefuzz-case: 1
// about: For a reduction of one row that its map picks with a constant, only the first row is copied
// same-cause: vector_distribute_unvectorized.mlir
// target: iree
// chip: gfx950
// depth: module
// culprit: iree-codegen-generic-vectorization
// needs: affine_map<\([^)]*\) -> \(([^)]*, )?[0-9]+[,)]
// expect: IREE 3.14.0: wrong-result in iree-codegen-generic-vectorization
// input: f32=0
// input: 2x384xf32=1

func.func @main(%init: tensor<f32>, %a: tensor<2x384xf32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (1, i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%a : tensor<2x384xf32>) outs(%init : tensor<f32>) {
  ^bb0(%x: f32, %out: f32):
    %1 = arith.addf %x, %out : f32
    linalg.yield %1 : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
