// shapefuzz-case: 1
// about: An `extsi` of a bitcast to an odd width extends from the top bit of the byte
// listed: wrong-read
// where: `vector.rewrite_narrow_types`, `RewriteExtOfBitCast`
// report: https://github.com/llvm/llvm-project/pull/199243
// origin: 8973185e2e62
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern RewriteExtOfBitCast
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 3xi8=-1 -1 -1

func.func @main(%arg0: vector<3xi8>) -> vector<8xi32> {
  %0 = vector.bitcast %arg0 : vector<3xi8> to vector<8xi3>
  %1 = arith.extsi %0 : vector<8xi3> to vector<8xi32>
  return %1 : vector<8xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield
  }
}
