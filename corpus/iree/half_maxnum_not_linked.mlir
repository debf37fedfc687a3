// shapefuzz-case: 1
// about: `maxnumf` or `minnumf` of `f16` on the CPU: the linker finds no `fmaxf` or `fminf`
// listed: refusal
// where: `iree-hal-serialize-target-executables`
// report: https://github.com/iree-org/iree/issues/13577
// says: undefined symbol: fmaxf
// says: undefined symbol: fminf
// origin: f2a1a5f11fdc
// target: iree
// chip: cpu
// depth: module
// culprit: iree-hal-serialize-target-executables
// expect: IREE 3.14.0: compile-failure in iree-hal-serialize-target-executables
// input: f16=0
// input: f16=0

func.func @main(%arg0: tensor<f16>, %arg1: tensor<f16>) -> tensor<f16> {
  %0 = arith.maxnumf %arg0, %arg1 : tensor<f16>
  return %0 : tensor<f16>
}
