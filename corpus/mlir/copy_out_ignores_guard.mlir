// shapefuzz-case: 1
// about: The copy out spans the whole loop, although an `affine.if` keeps the accesses inside the memref
// listed: wrong-read
// where: `affine-data-copy-generate`
// origin: a4cd7432ef2c
// target: transforms
// passes: builtin.module(func.func(affine-data-copy-generate))
// culprit: affine-data-copy-generate
// expect: MLIR 22.1.8: wrong-result in affine-data-copy-generate
// input: 2xf32=0 0
// input: f32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (d0 + 1)>
#set = affine_set<(d0) : (-d0 + 1 >= 0)>
func.func @main(%arg0: memref<2xf32>, %arg1: f32) {
  affine.for %arg2 = 0 to 3 {
    affine.if #set(%arg2) {
      affine.for %arg3 = #map(%arg2) to #map1(%arg2) {
        affine.store %arg1, %arg0[%arg3] : memref<2xf32>
      }
    } else {
    }
  }
  return
}
