// shapefuzz-case: 1
// about: A vector store is erased for a later one of a shorter vector
// listed: wrong-read
// where: `affine-scalrep`
// report: https://github.com/llvm/llvm-project/pull/189248
// origin: a43afb6ec579
// target: transforms
// passes: builtin.module(func.func(affine-scalrep))
// culprit: affine-scalrep
// expect: MLIR 22.1.8: wrong-result in affine-scalrep
// input: 1x1x3x2xf32=[[[0 0][0 0][0 0]]]
// input: 2xf32=1 1
// input: 1xf32=0

func.func @main(%arg0: memref<1x1x3x2xf32>, %arg1: vector<2xf32>, %arg2: vector<1xf32>) {
  affine.vector_store %arg1, %arg0[0, 0, 2, 0] : memref<1x1x3x2xf32>, vector<2xf32>
  affine.vector_store %arg2, %arg0[0, 0, 2, 0] : memref<1x1x3x2xf32>, vector<1xf32>
  return
}
