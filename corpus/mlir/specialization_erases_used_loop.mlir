// shapefuzz-case: 1
// about: An `scf.for` up to an `affine.min` is erased while its result is used; the report is for the `scf.parallel` twin of the pass
// listed: crash
// where: `scf-for-loop-specialization`
// report: https://github.com/llvm/llvm-project/issues/205231
// origin: cff68aaf0fff
// target: transforms
// passes: builtin.module(scf-for-loop-specialization)
// culprit: scf-for-loop-specialization
// expect: MLIR 22.1.8: crash in scf-for-loop-specialization
// input: i32=0
// input: index=0
// input: index=1

#map = affine_map<() -> (1)>
func.func @main(%arg0: i32, %arg1: index, %arg2: index) -> i32 {
  %0 = affine.min #map()
  %1 = scf.for %arg3 = %arg1 to %0 step %arg2 iter_args(%arg4 = %arg0) -> (i32) {
    scf.yield %arg4 : i32
  }
  return %1 : i32
}
