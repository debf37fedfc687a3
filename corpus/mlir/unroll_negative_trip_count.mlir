// shapefuzz-case: 1
// about: The trip count of a dynamic `scf.for` whose upper bound is below its lower one is divided as unsigned, and the remainder loop runs
// listed: wrong-run
// where: `loop.unroll`
// origin: 961fbfb716a4
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.loop.unroll
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1x1xi32=[0]
// input: index=0
// input: 1x1xi32=[1]
// input: index=2
// input: index=2

func.func @main(%arg0: vector<1x1xi32>, %arg1: index, %arg2: vector<1x1xi32>, %arg3: index, %arg4: index) -> vector<1x1xi32> {
  %0 = scf.for %arg5 = %arg4 to %arg1 step %arg3 iter_args(%arg6 = %arg0) -> (vector<1x1xi32>) {
    %1 = arith.subi %arg2, %arg6 : vector<1x1xi32>
    scf.yield %1 : vector<1x1xi32>
  } {target0}
  return %0 : vector<1x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %0 {factor = 2 : i64} : !transform.any_op
    transform.yield
  }
}
