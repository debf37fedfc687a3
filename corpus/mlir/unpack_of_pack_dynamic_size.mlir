// shapefuzz-case: 1
// about: An unpack of a pack is folded to the source, although its dynamic size is smaller
// listed: wrong-run
// where: `canonicalize`, on `linalg.unpack`
// origin: bdba835b260d
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern unnamed, on linalg.unpack
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 2xf32=0 0
// input: 1x2xf32=[0 0]
// input: 1xf32=0

func.func @main(%arg0: tensor<?xf32>, %arg1: tensor<1x2xf32>, %arg2: tensor<?xf32>) -> tensor<?xf32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<?xf32> -> tensor<1x2xf32>
  %unpack = linalg.unpack %pack inner_dims_pos = [0] inner_tiles = [2] into %arg2 : tensor<1x2xf32> -> tensor<?xf32>
  return %unpack : tensor<?xf32>
}
