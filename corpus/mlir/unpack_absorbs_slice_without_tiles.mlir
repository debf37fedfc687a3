// shapefuzz-case: 1
// about: linalg::FoldUnpackWithExtractSliceOp in transform.apply_patterns leaves invalid IR on linalg.unpack and tensor.extract_slice: expected 'tensor<1xf32>' for the packed domain value, got 'tensor<2xf32>'
// same-cause: unpack_absorbs_untiled_slice.mlir
// origin: 166375dc97cd
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern linalg::FoldUnpackWithExtractSliceOp
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 2xf32=0 0
// input: 2xf32=0 0

func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<1xf32> {
  %unpack = linalg.unpack %arg1 inner_dims_pos = [] inner_tiles = [] into %arg0 : tensor<2xf32> -> tensor<2xf32>
  %extracted_slice = tensor.extract_slice %unpack[0] [1] [1] : tensor<2xf32> to tensor<1xf32>
  return %extracted_slice : tensor<1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.tensor.fold_into_pack_and_unpack
    } : !transform.any_op
    transform.yield
  }
}
