// shapefuzz-case: 1
// about: A subview's offset that is no affine dim or symbol becomes the index of an `affine.load`
// listed: invalid-ir
// where: `affine-fold-memref-alias-ops`
// needs: memref\.subview
// origin: 125b243c9591
// target: transforms
// passes: builtin.module(affine-fold-memref-alias-ops)
// culprit: affine-fold-memref-alias-ops
// expect: MLIR 22.1.8: invalid-ir in affine-fold-memref-alias-ops
// input: 1xi32=0
// input: index=0

func.func @main(%arg0: memref<1xi32>, %arg1: index) {
  scf.forall (%arg2) in (1) {
    %subview = memref.subview %arg0[%arg2] [1] [1] : memref<1xi32> to memref<1xi32, strided<[1], offset: ?>>
    %0 = affine.load %subview[%arg1] : memref<1xi32, strided<[1], offset: ?>>
    affine.store %0, %subview[%arg1] : memref<1xi32, strided<[1], offset: ?>>
  }
  return
}
