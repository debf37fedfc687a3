// shapefuzz-case: 1
// about: A vector whose next value is a broadcast is carried as one element, although the init has different ones
// listed: wrong-pass
// found: in the source
// where: `iree-codegen-canonicalize-scf-for`
// origin: 626728fe7b85
// target: iree
// passes: builtin.module(func.func(iree-codegen-canonicalize-scf-for))
// culprit: pattern iree_compiler::CanonicalizeForOpInductionVarShape
// expect: IREE 3.14.0: wrong-result in iree-codegen-canonicalize-scf-for
// input: 2xi32=1 2
// input: index=1
// input: index=0
// input: index=1

func.func @main(%arg0: vector<2xi32>, %arg1: index, %arg2: index, %arg3: index) -> vector<2xi32> {
  %0 = scf.for %arg4 = %arg2 to %arg1 step %arg3 iter_args(%arg5 = %arg0) -> (vector<2xi32>) {
    %1 = vector.extract %arg5[0] : i32 from vector<2xi32>
    %2 = vector.extract %arg5[1] : i32 from vector<2xi32>
    %3 = arith.addi %1, %2 : i32
    %4 = vector.broadcast %3 : i32 to vector<2xi32>
    scf.yield %4 : vector<2xi32>
  }
  return %0 : vector<2xi32>
}
