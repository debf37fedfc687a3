// shapefuzz-case: 1
// about: Only a lane's first element is checked against the row's end, so the next row stands in for the padding
// listed: wrong-pass
// where: `iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds`
// report: https://github.com/iree-org/iree/pull/24335
// target: iree
// passes: builtin.module(func.func(iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds))
// culprit: iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds
// needs: in_bounds
// expect: IREE 3.14.0: wrong-result in iree-codegen-amdgpu-lower-coalesced-dma-to-gather-lds
// input: 32x7xi32=1
// input: 32x8xi32=0

#target = #hal.executable.target<"rocm", "rocm-hsaco-fb", {iree_codegen.target_info = #iree_gpu.target<arch = "gfx950", features = "", wgp = <compute = fp32, storage = b32, subgroup = none, subgroup_size_choices = [64], max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024, max_workgroup_memory_bytes = 65536, max_workgroup_counts = [65535, 65535, 65535], dma_sizes = [32, 128]>>}>
#info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 64>
!from = memref<32x7xi32, #amdgpu.address_space<fat_raw_buffer>>
!to = memref<32x8xi32, #gpu.address_space<workgroup>>
func.func @main(%from: !from, %to: !to) attributes {hal.executable.target = #target, translation_info = #info} {
  scf.forall (%lane) in (64) {
    iree_gpu.coalesced_gather_dma %from into %to lane(%lane) in_bounds [true, false] : !from, !to, index
  } {mapping = [#iree_gpu.lane_id<0>]}
  return
}
