// shapefuzz-case: 1
// about: A stored vector is forwarded to a read inside a `vector.mask`, whose masked-off lanes lose the padding
// same-cause: rewrite_inside_vector_mask.mlir
// origin: df11c8f049b0
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.memref.erase_dead_alloc_and_stores
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1xf32=0
// input: 1xf32=0
// input: 1xi1=0
// input: f32=1
// input: index=0

func.func @main(%arg0: memref<1xf32, strided<[1]>>, %arg1: vector<1xf32>, %arg2: vector<1xi1>, %arg3: f32, %arg4: index) -> vector<1xf32> {
  vector.transfer_write %arg1, %arg0[%arg4] {in_bounds = [true]} : vector<1xf32>, memref<1xf32, strided<[1]>>
  %0 = vector.mask %arg2 { vector.transfer_read %arg0[%arg4], %arg3 {in_bounds = [true]} : memref<1xf32, strided<[1]>>, vector<1xf32> } : vector<1xi1> -> vector<1xf32>
  return %0 : vector<1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.memref.erase_dead_alloc_and_stores %0 : (!transform.any_op) -> ()
    transform.yield
  }
}
