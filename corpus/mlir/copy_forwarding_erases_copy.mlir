// shapefuzz-case: 1
// about: A forwarded copy is erased although its buffer is used later
// listed: wrong-run
// where: `structured.vectorize_children_and_apply_patterns`, `LinalgCopyVTRForwardingPattern`
// origin: 0d24ad3045f4
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern linalg::LinalgCopyVTRForwardingPattern
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: f32=0
// input: f32=0

#map = affine_map<() -> ()>
func.func @main(%arg0: memref<f32>, %arg1: memref<f32>) -> memref<f32> {
  %alloc = memref.alloc() : memref<f32>
  %subview = memref.subview %alloc[] [] [] : memref<f32> to memref<f32, strided<[]>>
  memref.copy %arg1, %subview : memref<f32> to memref<f32, strided<[]>>
  linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%alloc : memref<f32>) outs(%arg0 : memref<f32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return %alloc : memref<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
