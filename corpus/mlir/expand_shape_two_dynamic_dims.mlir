// shapefuzz-case: 1
// about: An `expand_shape` with two dynamic dims in one group
// listed: crash
// where: `expand-strided-metadata`
// report: https://github.com/llvm/llvm-project/issues/186830
// origin: 7f3e3f9529a8
// target: transforms
// passes: builtin.module(expand-strided-metadata)
// culprit: pattern ReshapeFolder
// expect: MLIR 22.1.8: crash in expand-strided-metadata
// input: 1xf32=0
// input: index=1
// input: index=1

func.func @main(%arg0: memref<?xf32>, %arg1: index, %arg2: index) -> memref<?x?xf32> {
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [%arg2, %arg1] : memref<?xf32> into memref<?x?xf32>
  return %expand_shape : memref<?x?xf32>
}
