// shapefuzz-case: 1
// about: The same under `apply_patterns`
// same-cause: expand_shape_two_dynamic_dims.mlir
// origin: 17c4a0cf21a8
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.apply_patterns
// expect: MLIR 22.1.8: crash in transform-interpreter
// input: 1xf32=0
// input: index=1

func.func @main(%arg0: memref<?xf32>, %arg1: index) -> memref<1xf32, strided<[?]>> {
  %expand_shape = memref.expand_shape %arg0 [[0, 1]] output_shape [%arg1, %arg1] : memref<?xf32> into memref<?x?xf32>
  %subview = memref.subview %expand_shape[0, 0] [1, 1] [1, 1] : memref<?x?xf32> to memref<1xf32, strided<[?]>>
  return %subview : memref<1xf32, strided<[?]>>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.expand_strided_metadata
    } : !transform.any_op
    transform.yield
  }
}
