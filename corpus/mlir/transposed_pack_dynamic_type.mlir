// shapefuzz-case: 1
// about: A static transpose of a pack of a dynamic source is replaced by a pack of dynamic type
// listed: invalid-ir
// where: `FoldProducerPackWithConsumerLinalgTransposeOp`
// origin: ed32aa963a35
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern linalg::FoldProducerPackWithConsumerLinalgTransposeOp
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1xf32=[7]
// input: 1x1xf32=[5]
// input: 1x1xf32=[7]
// input: 1x1x1xf32=[[2]]

func.func @main(%arg0: tensor<?x1xf32>, %arg1: tensor<1x1xf32>, %arg2: tensor<1x1xf32>, %arg3: tensor<1x1x1xf32>) -> tensor<1x1x1xf32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg1 : tensor<?x1xf32> -> tensor<1x1xf32>
  %transposed = linalg.transpose ins(%pack : tensor<1x1xf32>) outs(%arg2 : tensor<1x1xf32>) permutation = [1, 0]
  %inserted_slice = tensor.insert_slice %transposed into %arg3[0, 0, 0] [1, 1, 1] [1, 1, 1] : tensor<1x1xf32> into tensor<1x1x1xf32>
  return %inserted_slice : tensor<1x1x1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !transform.any_op
    transform.yield
  }
}
