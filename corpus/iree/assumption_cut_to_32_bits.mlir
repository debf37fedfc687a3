// shapefuzz-case: 1
// about: An assumption moves from an index to the `i32` that it was cast from, and its bound is cut to 32 bits
// listed: wrong-pass
// found: in the source
// contrived: the bound is one that no `i32` reaches
// where: `iree-util-optimize-int-arithmetic`, `RemoveIndexCastForAssumeOfI32`
// needs: util\.assume\.int
// origin: c557db752db9
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic{narrow-to-i32=true}))
// culprit: pattern MaterializeKnownConstantValues
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: i32=0

func.func @main(%arg0: i32) -> index {
  %0 = arith.index_castui %arg0 : i32 to index
  %1 = "util.assume.int"(%0) <{assumptions = [[#util.int.assumption<umin = 0, umax = 4294967296>]]}> : (index) -> index
  return %1 : index
}
