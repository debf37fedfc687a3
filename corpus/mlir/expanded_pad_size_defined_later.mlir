// shapefuzz-case: 1
// about: An `expand_shape` moves above a pad, although its size is computed after it
// listed: invalid-ir
// where: `linalg-fuse-elementwise-ops`, `FoldReshapeWithProducerPadOpByExpansion`
// origin: 7904cbaaf098
// target: transforms
// passes: builtin.module(linalg-fuse-elementwise-ops)
// culprit: pattern FoldReshapeWithProducerPadOpByExpansion
// expect: MLIR 22.1.8: invalid-ir in linalg-fuse-elementwise-ops
// input: 1xi32=0
// input: 1xi32=0
// input: index=0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<?xi32>, %arg2: index, %arg3: i32) -> tensor<?x1xi32> {
  %dim = tensor.dim %arg0, %arg2 : tensor<1xi32>
  %padded = tensor.pad %arg1 low[0] high[0] {
  ^bb0(%arg4: index):
    tensor.yield %arg3 : i32
  } : tensor<?xi32> to tensor<?xi32>
  %expanded = tensor.expand_shape %padded [[0, 1]] output_shape [%dim, 1] : tensor<?xi32> into tensor<?x1xi32>
  return %expanded : tensor<?x1xi32>
}
