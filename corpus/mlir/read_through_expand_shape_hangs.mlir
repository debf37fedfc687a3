// shapefuzz-case: 1
// about: The pattern makes ops and then declines: a read of `vector<2x2xf32>` from a `memref<4xf32>` that is expanded to `2x2`. The pass `fold-memref-alias-ops` ends
// listed: hang
// where: `memref.fold_memref_alias_ops`, `LoadOpOfExpandShapeOpFolder`
// report: https://github.com/llvm/llvm-project/pull/188964
// needs: memref\.fold_memref_alias_ops
// timeout: 1s
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.apply_patterns
// expect: MLIR 22.1.8: hang in transform-interpreter

func.func @main(%m: memref<4xf32>, %p: f32) -> vector<2x2xf32> {
  %c0 = arith.constant 0 : index
  %e = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  %v = vector.transfer_read %e[%c0, %c0], %p : memref<2x2xf32>, vector<2x2xf32>
  return %v : vector<2x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %h = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %h {
      transform.apply_patterns.memref.fold_memref_alias_ops
    } : !transform.any_op
    transform.yield
  }
}

