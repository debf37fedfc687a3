// shapefuzz-case: 1
// about: The producer of the shared output of a one-trip `scf.forall` is dropped, although the loop writes only part of it
// listed: wrong-pass
// where: `iree-codegen-gpu-fuse-and-hoist-parallel-loops`, `FuseUnitLoopDestination`
// contrived: IREE's own loops write all of their output
// origin: 9dc3c97899c9
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-fuse-and-hoist-parallel-loops))
// culprit: pattern iree_compiler::FuseUnitLoopDestination
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-fuse-and-hoist-parallel-loops
// input: 2xi32=0 0
// input: i32=0
// input: 1xi32=1

func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<i32>, %arg2: tensor<1xi32>) -> tensor<2xi32> {
  %0 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %arg0) -> (tensor<2xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg2 into %arg4[%arg3] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  %1 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %0) -> (tensor<2xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg4[%arg3] [1] [1] : tensor<i32> into tensor<2xi32>
    }
  }
  return %1 : tensor<2xi32>
}
