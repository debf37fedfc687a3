// shapefuzz-case: 1
// about: A read of `vector<2xf32>` from `memref<4x4xf32>` at unknown indices
// listed: hang
// where: `vector.split_transfer_full_partial`
// needs: split_transfer_full_partial
// timeout: 1s
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.apply_patterns
// expect: MLIR 22.1.8: hang in transform-interpreter

func.func @main(%m: memref<4x4xf32>, %i: index, %p: f32) -> vector<2xf32> {
  %v = vector.transfer_read %m[%i, %i], %p : memref<4x4xf32>, vector<2xf32>
  return %v : vector<2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %h = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %h {
      transform.apply_patterns.vector.split_transfer_full_partial
    } : !transform.any_op
    transform.yield
  }
}

