// shapefuzz-case: 1
// about: With the cast folded away, a rank-reducing subview drops another unit dim
// same-cause: subview_wrong_dropped_dim.mlir
// origin: 27c08c54188e
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern SubViewOpMemRefCastFolder
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1x2x1xi32=[[0][0]]

func.func @main(%arg0: memref<1x2x1xi32>) -> memref<1x2xi32, strided<[?, ?], offset: ?>> {
  %cast = memref.cast %arg0 : memref<1x2x1xi32> to memref<1x2x1xi32, strided<[?, ?, ?], offset: ?>>
  %subview = memref.subview %cast[0, 0, 0] [1, 2, 1] [1, 1, 1] : memref<1x2x1xi32, strided<[?, ?, ?], offset: ?>> to memref<1x2xi32, strided<[?, ?], offset: ?>>
  return %subview : memref<1x2xi32, strided<[?, ?], offset: ?>>
}
