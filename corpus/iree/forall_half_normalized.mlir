// shapefuzz-case: 1
// about: The pass gives up at a dynamic step, after it has already moved the earlier induction variables
// listed: wrong-pass
// found: in the source
// where: `iree-codegen-normalize-loop-bounds`
// origin: d295e9f21d40
// target: iree
// passes: builtin.module(func.func(iree-codegen-normalize-loop-bounds))
// culprit: iree-codegen-normalize-loop-bounds
// expect: IREE 3.14.0: wrong-result in iree-codegen-normalize-loop-bounds
// input: 3xi32=0 0 0
// input: i32=1
// input: index=1

func.func @main(%arg0: memref<3xi32>, %arg1: i32, %arg2: index) {
  scf.forall (%arg3, %arg4) = (1, 0) to (2, 1) step (1, %arg2) {
    memref.store %arg1, %arg0[%arg3] : memref<3xi32>
  }
  return
}
