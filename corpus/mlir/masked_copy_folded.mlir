// shapefuzz-case: 1
// about: A masked copy is folded to its source
// listed: wrong-read
// where: the folder of `vector.transfer_write`
// report: https://github.com/llvm/llvm-project/pull/192966
// origin: dfb8a6fb2062
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: a folder
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1xf32=0
// input: 1xf32=1
// input: 1xi1=0
// input: f32=0

func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>, %arg2: vector<1xi1>, %arg3: f32) -> tensor<1xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg1[%c0], %arg3 : tensor<1xf32>, vector<1xf32>
  %1 = vector.transfer_write %0, %arg0[%c0], %arg2 {in_bounds = [true]} : vector<1xf32>, tensor<1xf32>
  return %1 : tensor<1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
    } : !transform.any_op
    transform.yield
  }
}
