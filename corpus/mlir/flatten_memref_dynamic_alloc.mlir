// shapefuzz-case: 1
// about: A dynamic `alloc` loses its size
// listed: invalid-ir
// where: `flatten-memref`
// origin: 67071013ea8d
// target: transforms
// passes: builtin.module(flatten-memref)
// culprit: pattern MemRefRewritePattern
// expect: MLIR 22.1.8: invalid-ir in flatten-memref
// input: 1xi32=0
// input: index=0

func.func @main(%arg0: memref<1xi32>, %arg1: index) -> memref<?x1xi32> {
  %dim = memref.dim %arg0, %arg1 : memref<1xi32>
  %alloc = memref.alloc(%dim) : memref<?x1xi32>
  return %alloc : memref<?x1xi32>
}
