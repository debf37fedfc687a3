// shapefuzz-case: 1
// about: A pack absorbs the padding of an untiled dim
// listed: invalid-ir
// where: `FoldPadWithPackOp`
// origin: 26ae71931bbc
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern linalg::FoldPadWithPackOp
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: i32=2
// input: 1xi32=10
// input: 2xi32=-15 -5

func.func @main(%arg0: i32, %arg1: tensor<1xi32>, %arg2: tensor<2xi32>) -> tensor<2xi32> {
  %padded = tensor.pad %arg1 low[0] high[1] {
  ^bb0(%arg3: index):
    tensor.yield %arg0 : i32
  } : tensor<1xi32> to tensor<2xi32>
  %pack = linalg.pack %padded inner_dims_pos = [] inner_tiles = [] into %arg2 : tensor<2xi32> -> tensor<2xi32>
  return %pack : tensor<2xi32>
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
