// shapefuzz-case: 1
// about: A memref of `index` or of vectors
// listed: crash
// where: `flatten-memref`
// origin: 7039e84f560e
// target: transforms
// passes: builtin.module(flatten-memref)
// culprit: flatten-memref
// expect: MLIR 22.1.8: crash in flatten-memref
// input: index=0

func.func @main(%arg0: index) -> memref<1x1xindex> {
  %alloc = memref.alloc() : memref<1x1xindex>
  memref.store %arg0, %alloc[%arg0, %arg0] : memref<1x1xindex>
  return %alloc : memref<1x1xindex>
}
