// shapefuzz-case: 1
// about: A pack with a dynamic untiled dim: `tensor<?x1xi32>` to `?x1x4`, with a tile of 4 on the last dim
// listed: crash
// where: `linalg.decompose_pack_unpack`, `DecomposeOuterUnitDimsPackOpPattern`
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern linalg::DecomposeOuterUnitDimsPackOpPattern
// expect: MLIR 22.1.8: crash in transform-interpreter

func.func @main(%x: tensor<?x1xi32>, %p: i32) -> tensor<?x1x4xi32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?x1xi32>
  %o = tensor.empty(%n) : tensor<?x1x4xi32>
  %r = linalg.pack %x padding_value(%p : i32) inner_dims_pos = [1] inner_tiles = [4] into %o : tensor<?x1xi32> -> tensor<?x1x4xi32>
  return %r : tensor<?x1x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %h = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %h {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
    transform.yield
  }
}

