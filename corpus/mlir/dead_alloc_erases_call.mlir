// shapefuzz-case: 1
// about: A call without results is erased as if it only wrote to the buffer. With several such buffers the op crashes
// listed: wrong-run
// where: `memref.erase_dead_alloc_and_stores`
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.memref.erase_dead_alloc_and_stores
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: i32=1
// input: i32=0

func.func @main(%x: i32, %out: memref<i32>) {
  %a = memref.alloc() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  call @copy(%a, %out) : (memref<i32>, memref<i32>) -> ()
  return
}
func.func private @copy(%from: memref<i32>, %to: memref<i32>) {
  %v = memref.load %from[] : memref<i32>
  memref.store %v, %to[] : memref<i32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.memref.erase_dead_alloc_and_stores %f : (!transform.any_op) -> ()
    transform.yield
  }
}
