// shapefuzz-case: 1
// about: An unpack absorbs a slice of an untiled dim
// listed: invalid-ir
// where: `canonicalize`, `FoldUnpackWithExtractSliceOp`
// report: https://github.com/llvm/llvm-project/pull/181840
// origin: dc21b41de20a
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern unnamed, on linalg.unpack
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 2xi32=0 0
// input: 2xi32=0 0

func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) -> tensor<1xi32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg1 : tensor<2xi32> -> tensor<2xi32>
  %extracted_slice = tensor.extract_slice %unpack[0] [1] [1] : tensor<2xi32> to tensor<1xi32>
  return %extracted_slice : tensor<1xi32>
}
