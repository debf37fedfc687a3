// shapefuzz-case: 1
// about: A sum of products of `<1 x i8>` vectors, for gfx942 or gfx1100 with optimization
// listed: crash
// where: AMDGPU instruction selection
// target: gpu
// chip: gfx942
// passes: builtin.module(sf-tile-to-blocks{sizes=16,1,4,1,2},one-shot-bufferize,cse,sf-promote-inputs,sf-tile-to-threads,canonicalize,sf-vectorize,sf-map-to-gpu,gpu-kernel-outlining,gpu.module(fold-memref-alias-ops),gpu.module(convert-vector-to-scf{full-unroll}),gpu.module(lower-affine),gpu.module(canonicalize),gpu.module(convert-scf-to-cf),gpu.module(convert-vector-to-llvm),gpu.module(convert-gpu-to-rocdl),gpu.module(reconcile-unrealized-casts),sf-compile-kernels)
// culprit: sf-compile-kernels
// expect: MLIR 22.1.8: crash in sf-compile-kernels

#map = affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
func.func @main(%arg0: tensor<2x2x1xi8>, %arg1: tensor<2x2x1xi8>, %arg2: i8) -> tensor<2x1x1xi8> {
  %0 = tensor.empty() : tensor<2x1x1xi8>
  %1 = linalg.fill ins(%arg2 : i8) outs(%0 : tensor<2x1x1xi8>) -> tensor<2x1x1xi8>
  %2 = linalg.batch_matmul indexing_maps = [#map, #map1, #map2] ins(%arg0, %arg1 : tensor<2x2x1xi8>, tensor<2x2x1xi8>) outs(%1 : tensor<2x1x1xi8>) -> tensor<2x1x1xi8>
  return %2 : tensor<2x1x1xi8>
}
