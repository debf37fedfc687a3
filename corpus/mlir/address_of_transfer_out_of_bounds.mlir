// shapefuzz-case: 1
// about: A transfer that starts out of bounds gets a subview of negative size
// listed: wrong-read
// where: `memref.extract_address_computations`
// origin: 33400daf7b5a
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern LoadStoreLikeOpRewriter
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: index=15
// input: 1xi32=-19
// input: i32=8191

func.func @main(%arg0: index, %arg1: memref<1xi32>, %arg2: i32) -> vector<1xi32> {
  %0 = vector.transfer_read %arg1[%arg0], %arg2 : memref<1xi32>, vector<1xi32>
  return %0 : vector<1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield
  }
}
