// shapefuzz-case: 1
// about: Pieces are shifted into place in the source's type, which is narrower than the result's
// listed: wrong-read
// where: `vector.rewrite_narrow_types`, `RewriteBitCastOfTruncI`
// origin: a957a1b6740f
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern RewriteBitCastOfTruncI
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 4xi8=0 0 0 0

func.func @main(%arg0: vector<4xi8>) -> vector<1xi16> {
  %0 = arith.trunci %arg0 : vector<4xi8> to vector<4xi4>
  %1 = vector.bitcast %0 : vector<4xi4> to vector<1xi16>
  return %1 : vector<1xi16>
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
