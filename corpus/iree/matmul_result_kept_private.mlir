// shapefuzz-case: 1
// about: A padded matmul that is not fused with its consumer leaves its result in private memory, where other threads look for it. It shows with a lowering configuration
// listed: wrong-gpu
// where: `iree-codegen-gpu-distribute-forall`
// needs: arith\.mul[fi] |linalg\.(batch_)?matmul|linalg\.contract
// origin: f3d27105e236
// target: iree
// chip: gfx950
// depth: module
// lowering: tiles-m=4
// culprit: iree-codegen-gpu-distribute-forall
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-distribute-forall
// input: 17x2xf32=[-10 -6][-2 -4][-4 4][1 -11][-1 11][6 9][-3 5][-6 -3][8 6][-5 -9][7 10][2 3][2 -8][1 -1][-5 -7][5 4][3 -2]
// input: 18x2xf32=[-7 -9][-4 7][1 7][4 -1][11 4][-4 2][8 3][-3 10][-2 5][2 -5][6 -6][-8 3][1 -3][6 -10][-7 5][-5 -11][-6 -1][9 -2]
// input: 17x18xf32=[4 1 1 9 -2 -1 -10 -8 -8 -5 -2 1 4 -7 4 9 3 -10][10 -11 10 3 -3 7 2 6 -2 -2 -10 7 3 6 -10 -9 4 8][-9 2 4 -1 5 8 -6 -3 -4 7 -1 -6 1 -3 -4 3 -11 9][-1 5 9 -8 -4 -4 -5 3 -3 -4 -7 -4 -4 -2 -8 -10 10 -7][1 -5 2 -6 -11 -5 -11 -4 5 3 -6 -5 -1 -10 -3 -2 6 -7][-3 8 10 9 8 1 -7 10 -5 -1 -9 11 -4 9 -9 -1 -3 3][11 11 2 11 -7 -6 11 -6 -3 5 7 -5 -9 -5 8 8 -5 -5][5 5 -7 6 -6 3 -4 5 -3 -5 -9 -6 -5 11 8 -11 -10 2][-3 5 4 6 -1 8 -6 -9 9 -8 -3 -7 -6 11 -4 7 8 8][8 4 3 -9 -8 3 2 -9 -2 10 -2 -2 -2 -4 -7 3 -7 -4][-8 -1 -7 -1 -11 -2 7 6 8 2 9 4 4 -10 7 7 2 -3][4 7 -9 -11 7 2 10 -8 11 2 7 8 10 10 8 -1 -9 -10][-7 -9 5 6 6 2 9 1 -2 -10 -11 6 7 -8 1 -8 -3 1][-10 10 5 -3 6 9 -1 -7 9 -6 5 11 11 -6 5 -9 3 9][4 -5 -8 -8 1 4 7 1 -11 10 -10 -11 -6 -8 -4 -10 1 10][3 2 -11 1 9 -1 4 -8 -9 -7 5 -2 2 -10 6 6 10 5][3 -1 11 -11 7 1 10 11 9 2 4 6 -11 11 -5 6 -6 -2]
// input: 17x18xf32=[9 5 -7 -8 -1 2 9 10 6 -11 5 -11 -7 -10 -4 -2 -5 7][10 8 8 11 11 -2 4 -1 10 -3 -9 2 -4 1 2 -1 7 7][6 -3 -3 6 8 -9 7 2 8 -3 11 -11 -8 7 -8 -1 -10 3][6 -1 -11 -8 -6 10 -7 -8 -8 7 11 4 3 4 -11 -5 1 10][10 -1 -3 10 5 8 8 -4 1 2 7 -2 -8 -9 9 -8 -8 -9][-3 1 2 11 -10 10 6 -4 1 1 8 10 11 -2 -9 -2 5 7][-6 9 4 -11 5 -10 11 4 3 -3 -8 3 -7 3 -2 9 -1 -6][-7 -10 -7 -2 8 5 -4 -11 -5 8 -10 3 4 -9 2 5 10 11][-6 -9 -2 -1 1 9 9 -11 1 -2 4 1 6 -4 -5 -5 -11 6][9 -9 7 5 -6 -6 -10 -6 -4 -3 2 -9 11 -10 11 1 -10 9][-5 11 -5 7 -5 -1 -5 -11 -2 -3 -9 9 -4 4 7 8 -6 6][-2 8 7 2 -9 -5 -11 4 3 9 -6 5 -8 5 1 10 2 -1][11 -9 -1 4 2 5 3 -7 2 7 9 9 -3 1 3 -10 11 5][-2 -4 8 10 1 -9 -7 6 -7 -6 -8 -5 -6 -2 2 -7 -1 3][6 -7 4 4 -3 -4 -5 -3 -1 6 8 4 -8 -7 -4 -4 3 -11][10 -3 -4 3 -9 -2 4 9 -3 -6 -6 -10 5 -10 1 6 -10 -5][-6 10 3 -8 -11 3 6 -1 -7 -10 -4 6 2 5 -7 8 -5 7]

#map = affine_map<(d0, d1, d2) -> (d0, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map3 = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<17x2xf32>, %arg1: tensor<18x2xf32>, %arg2: tensor<17x18xf32>, %arg3: tensor<17x18xf32>) -> tensor<17x18xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<17x2xf32>, tensor<18x2xf32>) outs(%arg2 : tensor<17x18xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %2 = arith.mulf %in, %in_0 : f32
    %3 = arith.addf %out, %2 : f32
    linalg.yield %3 : f32
  } -> tensor<17x18xf32>
  %1 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel"]} ins(%0 : tensor<17x18xf32>) outs(%arg3 : tensor<17x18xf32>) {
  ^bb0(%in: f32, %out: f32):
    %2 = linalg.index 0 : index
    %3 = arith.index_cast %2 : index to i32
    %4 = arith.sitofp %3 : i32 to f32
    %5 = arith.addf %in, %4 : f32
    linalg.yield %5 : f32
  } -> tensor<17x18xf32>
  return %1 : tensor<17x18xf32>
}
