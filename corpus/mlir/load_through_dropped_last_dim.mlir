// shapefuzz-case: 1
// about: A `vector.load` through a subview that drops the last dims runs past the end of a unit dim. What it reads there is left to the target; the elements lie next in memory
// listed: disputed
// where: `fold-memref-alias-ops`, `LoadOpOfSubViewOpFolder`
// needs: vector\.(masked)?(load|store)
// origin: fc951d3d2378
// target: transforms
// passes: builtin.module(fold-memref-alias-ops)
// culprit: pattern LoadOpOfSubViewOpFolder
// expect: MLIR 22.1.8: wrong-result in fold-memref-alias-ops
// input: 2x1x1xf32=[[0]][[0]]
// input: index=0

func.func @main(%arg0: memref<2x1x1xf32, strided<[1, 2, 1]>>, %arg1: index) -> vector<2xf32> {
  %subview = memref.subview %arg0[0, 0, 0] [2, 1, 1] [1, 1, 1] : memref<2x1x1xf32, strided<[1, 2, 1]>> to memref<2xf32, strided<[1]>>
  %0 = vector.load %subview[%arg1] : memref<2xf32, strided<[1]>>, vector<2xf32>
  return %0 : vector<2xf32>
}
