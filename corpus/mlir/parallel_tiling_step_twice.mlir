// shapefuzz-case: 1
// about: The guard applies the step twice
// listed: wrong-run
// where: `scf-parallel-loop-tiling`
// report: https://github.com/llvm/llvm-project/issues/203693
// origin: ea94182102a9
// target: transforms
// passes: builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4,2 no-min-max-bounds=true})
// culprit: scf-parallel-loop-tiling
// expect: MLIR 22.1.8: wrong-result in scf-parallel-loop-tiling
// input: f32=1
// input: 3xf32=3 7 -6
// input: index=3
// input: index=2

func.func @main(%arg0: memref<f32>, %arg1: memref<3xf32>, %arg2: index, %arg3: index) {
  %c0 = arith.constant 0 : index
  scf.parallel (%arg4) = (%c0) to (%arg2) step (%arg3) {
    %0 = memref.load %arg0[] : memref<f32>
    memref.store %0, %arg1[%arg4] : memref<3xf32>
    scf.reduce
  }
  return
}
