// shapefuzz-case: 1
// about: An `scf.forall` over fewer lanes than the subgroup has is run by all of them
// listed: wrong-pass
// where: `iree-codegen-gpu-distribute-forall`
// contrived: IREE's own loops span the subgroup
// origin: 030d41f1b682
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-distribute-forall))
// function: distribute_lane_forall
// culprit: iree-codegen-gpu-distribute-forall
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-distribute-forall
// input: 1xi32=0
// input: i32=0

"builtin.module"() ({
  "func.func"() <{function_type = (memref<1xi32>, i32) -> (), sym_name = "distribute_lane_forall"}> ({
  ^bb0(%arg0: memref<1xi32>, %arg1: i32):
    "scf.forall"() <{mapping = [#iree_gpu.lane_id<0>], operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 0>}> ({
    ^bb0(%arg2: index):
      "memref.store"(%arg1, %arg0, %arg2) : (i32, memref<1xi32>, index) -> ()
      "scf.forall.in_parallel"() ({
      ^bb0:
      }) : () -> ()
    }) : () -> ()
    "func.return"() : () -> ()
  }) {translation_info = #iree_codegen.translation_info<pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [1, 1, 1] subgroup_size = 1>} : () -> ()
}) : () -> ()
