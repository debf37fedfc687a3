// shapefuzz-case: 1
// about: Two loops whose upper bounds are below their lower ones become one whose trip count, their product, is positive
// listed: wrong-read
// where: `loop.coalesce`
// report: https://github.com/llvm/llvm-project/issues/223231
// origin: 3b08b818499c
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.loop.coalesce
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1x3x1xi32=[[0][0][0]]
// input: index=0
// input: index=0
// input: i32=0

func.func @main(%arg0: memref<?x3x?xi32>, %arg1: index, %arg2: index, %arg3: i32) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %arg4 = %c2 to %arg1 step %c2 {
    scf.for %arg5 = %c3 to %arg1 step %c2 {
      memref.store %arg3, %arg0[%arg2, %arg4, %arg5] : memref<?x3x?xi32>
    }
  } {target1}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.loop.coalesce %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
