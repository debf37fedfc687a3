// shapefuzz-case: 1
// about: A loop is narrowed to `i32` if its counter fits, whatever its upper bound, so one that ends at 2^31 never runs. For gfx942, `iree-compile` makes the column sums of a `tensor<2147483648x2xi8>` a store of zeros
// listed: wrong-pass
// where: `iree-util-optimize-int-arithmetic`, `NarrowSCFForIvToI32`
// suffices: scf\.for
// origin: c860bb8ba60c
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic{narrow-to-i32=true}))
// culprit: pattern iree_compiler::IREE::Util::NarrowSCFForIvToI32
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: index=1
// input: index=0

func.func @main(%arg0: index, %arg1: index) -> index {
  %c0 = arith.constant 0 : index
  %c536870912 = arith.constant 536870912 : index
  %c2147483648 = arith.constant 2147483648 : index
  %0 = scf.for %arg2 = %c0 to %c2147483648 step %c536870912 iter_args(%arg3 = %arg0) -> (index) {
    scf.yield %arg1 : index
  }
  return %0 : index
}
