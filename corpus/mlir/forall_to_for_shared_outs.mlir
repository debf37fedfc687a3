// shapefuzz-case: 1
// about: Any `scf.forall` with `shared_outs`. `loop.forall_to_for` documents that it does not support them; the pass does not refuse them
// listed: crash
// where: `scf-forall-to-for`
// report: https://github.com/llvm/llvm-project/issues/108164
// origin: a9622bf82312
// target: transforms
// passes: builtin.module(scf-forall-to-for)
// culprit: scf-forall-to-for
// expect: MLIR 22.1.8: crash in scf-forall-to-for
// input: i32=0

func.func @main(%arg0: tensor<i32>) -> tensor<i32> {
  %0 = scf.forall (%arg1) in (1) shared_outs(%arg2 = %arg0) -> (tensor<i32>) {
    scf.forall.in_parallel {
    }
  }
  return %0 : tensor<i32>
}
