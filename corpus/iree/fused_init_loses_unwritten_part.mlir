// shapefuzz-case: 1
// about: The producer of a shared output is fused, and the elements that the loop does not write lose its values
// listed: wrong-pass
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `FuseTilableDestinationProducers`
// upstream: fused_init_loses_unwritten_part.mlir
// origin: 93612e236a94
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::FuseTilableDestinationProducers
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: 10x1x1x16xi32=[[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]][[[1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1]]]
// input: index=0
// input: i32=0

#map = affine_map<(d0, d1, d2, d3) -> ()>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
func.func @main(%arg0: tensor<10x1x1x16xi32>, %arg1: index, %arg2: tensor<i32>) -> tensor<10x1x1x16xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<i32>) outs(%arg0 : tensor<10x1x1x16xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<10x1x1x16xi32>
  %1 = scf.forall (%arg3, %arg4, %arg5) in (0, 0, %arg1) shared_outs(%arg6 = %0) -> (tensor<10x1x1x16xi32>) {
    %extracted_slice = tensor.extract_slice %arg6[%arg3, %arg5, %arg4, 0] [2, 1, 1, 16] [1, 1, 1, 1] : tensor<10x1x1x16xi32> to tensor<2x1x1x16xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg6[%arg3, %arg5, %arg4, 0] [2, 1, 1, 16] [1, 1, 1, 1] : tensor<2x1x1x16xi32> into tensor<10x1x1x16xi32>
    }
  }
  return %1 : tensor<10x1x1x16xi32>
}
