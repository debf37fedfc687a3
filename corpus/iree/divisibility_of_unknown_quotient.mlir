// shapefuzz-case: 1
// about: A `divui` by a variable gets no divisibility at all, so a branch that yields it or a multiple of 4 is taken to give a multiple of 4
// listed: wrong-pass
// found: in the source
// where: `iree-util-optimize-int-arithmetic`, the divisibility analysis
// needs: arith\.divui
// origin: 9541732db373
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic))
// culprit: pattern iree_compiler::IREE::Util::RemUIDivisibilityByConstant
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: index=2
// input: index=2
// input: i1=1

func.func @main(%arg0: index, %arg1: index, %arg2: i1) -> index {
  %c2 = arith.constant 2 : index
  %0 = arith.divui %arg0, %arg1 : index
  %1 = scf.if %arg2 -> (index) {
    scf.yield %0 : index
  } else {
    scf.yield %c2 : index
  }
  %2 = arith.remui %1, %c2 : index
  return %2 : index
}
