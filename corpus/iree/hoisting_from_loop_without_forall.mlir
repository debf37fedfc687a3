// shapefuzz-case: 1
// about: An `scf.for` that yields its `iter_arg` unchanged
// listed: crash
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `HoistForallFromFor`
// origin: e4895d1a4010
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::HoistForallFromFor
// expect: IREE 3.14.0: crash in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: i32=0
// input: index=0
// input: index=0
// input: index=1

func.func @main(%arg0: memref<i32>, %arg1: index, %arg2: index, %arg3: index) {
  %0 = memref.load %arg0[] : memref<i32>
  %1 = scf.for %arg4 = %arg2 to %arg1 step %arg3 iter_args(%arg5 = %0) -> (i32) {
    gpu.barrier
    scf.yield %arg5 : i32
  }
  return
}
