// shapefuzz-case: 1
// about: A pad of an `expand_shape` from rank 0 is dropped. The `expand_shape` to the padded type verifies, and so shows as a `wrong-result`
// listed: invalid-ir
// where: `FoldPadWithProducerReshapeOpByCollapsing`
// origin: d641ca04f14d
// target: transforms
// passes: builtin.module(sf-fuse-reshapes-by-collapsing)
// culprit: pattern FoldPadWithProducerReshapeOpByCollapsing
// expect: MLIR 22.1.8: wrong-result in sf-fuse-reshapes-by-collapsing
// input: i32=0
// input: i32=0

func.func @main(%arg0: tensor<i32>, %arg1: i32) -> tensor<2xi32> {
  %expanded = tensor.expand_shape %arg0 [] output_shape [1] : tensor<i32> into tensor<1xi32>
  %padded = tensor.pad %expanded low[1] high[0] {
  ^bb0(%arg2: index):
    tensor.yield %arg1 : i32
  } : tensor<1xi32> to tensor<2xi32>
  return %padded : tensor<2xi32>
}
