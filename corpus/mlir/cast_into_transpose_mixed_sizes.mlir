// shapefuzz-case: 1
// about: A cast of a `linalg.transpose` makes its init static, and its input stays dynamic
// listed: invalid-ir
// where: `canonicalize`, `FoldTensorCastConsumerOp`
// origin: 2ec6d14f88a1
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern FoldTensorCastConsumerOp
// expect: MLIR 22.1.8: invalid-ir in canonicalize
// input: 1xi32=-7
// input: 1xi32=0
// input: 1xi32=0

#map = affine_map<() -> (1)>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<?xi32>, %arg2: tensor<?xi32>) -> tensor<1xi32> {
  %0 = scf.forall (%arg3) in (1) shared_outs(%arg4 = %arg0) -> (tensor<1xi32>) {
    %1 = affine.min #map()
    %transposed = linalg.transpose ins(%arg2 : tensor<?xi32>) outs(%arg1 : tensor<?xi32>) permutation = [0]
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %transposed into %arg4[%arg3] [%1] [1] : tensor<?xi32> into tensor<1xi32>
    }
  }
  return %0 : tensor<1xi32>
}
