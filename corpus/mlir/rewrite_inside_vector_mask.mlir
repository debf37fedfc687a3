// shapefuzz-case: 1
// about: The op inside a `vector.mask` is rewritten as if it stood alone. New ops beside it make invalid IR; merged, moved or forwarded, it loses its mask
// report: https://github.com/llvm/llvm-project/pull/221307
// report: https://github.com/llvm/llvm-project/issues/99662
// where: `canonicalize`, `cse`, `convert-vector-to-scf`, `fold-memref-alias-ops`, `loop-invariant-subset-hoisting`, vector unrolling and others
// listed: wrong-run
// says: 'vector.mask' op expects
// origin: 3ec6e6befebc
// target: transforms
// passes: builtin.module(convert-vector-to-scf)
// culprit: pattern lowering_n_d::PrepareTransferReadConversion
// expect: MLIR 22.1.8: invalid-ir in convert-vector-to-scf
// input: 1x1xi32=[0]
// input: 1x1xi1=[0]
// input: i32=0
// input: index=0

func.func @main(%arg0: memref<1x1xi32>, %arg1: vector<1x1xi1>, %arg2: i32, %arg3: index) -> vector<1x1xi32> {
  %0 = vector.mask %arg1 { vector.transfer_read %arg0[%arg3, %arg3], %arg2 {in_bounds = [true, true]} : memref<1x1xi32>, vector<1x1xi32> } : vector<1x1xi1> -> vector<1x1xi32>
  return %0 : vector<1x1xi32>
}
