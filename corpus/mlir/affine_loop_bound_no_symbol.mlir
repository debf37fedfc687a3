// shapefuzz-case: 1
// about: A size that varies in an `scf` loop becomes an affine bound
// listed: invalid-ir
// where: `convert-linalg-to-affine-loops`
// origin: c8b78a3a22ce
// target: transforms
// passes: builtin.module(convert-linalg-to-affine-loops)
// culprit: pattern LinalgRewritePattern
// expect: MLIR 22.1.8: invalid-ir in convert-linalg-to-affine-loops
// input: 2xi32=0 0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: memref<2xi32>) {
  scf.forall (%arg1) in (2) {
    %subview = memref.subview %arg0[%arg1] [%arg1] [1] : memref<2xi32> to memref<?xi32, strided<[1], offset: ?>>
    linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%subview : memref<?xi32, strided<[1], offset: ?>>) {
    ^bb0(%out: i32):
      linalg.yield %out : i32
    }
  }
  return
}
