// shapefuzz-case: 1
// about: The barrier between the fill of a result in global memory and its use by another thread fences only LDS. It shows with a lowering configuration
// listed: wrong-gpu
// where: `iree-codegen-gpu-distribute-forall`
// origin: 2a1ec2974145
// target: iree
// chip: gfx950
// depth: module
// lowering: tiles-k=3,vector=8
// culprit: iree-codegen-gpu-distribute-forall
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-distribute-forall
// input: 22xf32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: 5xf32=0 0 0 0 0
// input: f32=0
// input: 5xf32=1 1 1 1 1

#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<22xf32>, %arg1: tensor<5xf32>, %arg2: f32, %arg3: tensor<5xf32>) -> (tensor<5xf32>, tensor<5xf32>) {
  %0 = linalg.fill ins(%arg2 : f32) outs(%arg3 : tensor<5xf32>) -> tensor<5xf32>
  %1:2 = linalg.generic {indexing_maps = [#map, #map1, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<22xf32>) outs(%arg1, %0 : tensor<5xf32>, tensor<5xf32>) {
  ^bb0(%in: f32, %out: f32, %out_0: f32):
    %2 = linalg.index 0 : index
    %3 = arith.index_cast %2 : index to i32
    %4 = arith.sitofp %3 : i32 to f32
    %5 = arith.addf %in, %4 : f32
    %6 = arith.addf %out, %5 : f32
    %7 = arith.addf %out_0, %in : f32
    linalg.yield %6, %7 : f32, f32
  } -> (tensor<5xf32>, tensor<5xf32>)
  return %1#0, %1#1 : tensor<5xf32>, tensor<5xf32>
}
