// shapefuzz-case: 1
// about: With several batches, the threads after the one that holds the end of a `create_mask` get no lane at all, and so lose their earlier elements
// listed: wrong-pass
// where: `iree-llvmgpu-vector-distribute`
// report: https://github.com/iree-org/iree/pull/23613
// origin: 5898c1262d30
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-vector-distribute))
// culprit: iree-llvmgpu-vector-distribute
// expect: IREE 3.14.0: wrong-result in iree-llvmgpu-vector-distribute
// input: 65xi32=1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1
// input: 128xi32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: i32=0
// input: index=0

func.func @main(%arg0: memref<65xi32>, %arg1: memref<128xi32>, %arg2: i32, %arg3: index) attributes {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<VectorDistribute> workgroup_size = [64, 1, 1] subgroup_size = 64>} {
  %c65 = arith.constant 65 : index
  %0 = vector.create_mask %c65 : vector<128xi1>
  %1 = vector.transfer_read %arg0[%arg3], %arg2, %0 {in_bounds = [true]} : memref<65xi32>, vector<128xi32>
  %2 = "iree_vector_ext.to_layout"(%1) <{layout = #iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [2], outer_tile = [1], thread_tile = [64], element_tile = [1], subgroup_strides = [0], thread_strides = [1]>}> : (vector<128xi32>) -> vector<128xi32>
  vector.transfer_write %2, %arg1[%arg3] {in_bounds = [true]} : vector<128xi32>, memref<128xi32>
  return
}
