// shapefuzz-case: 1
// about: With `pad_to_multiple_of`, a constant operand gets a negative pad
// listed: invalid-ir
// where: `structured.pad`
// origin: fadfcc1ff3ce
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.pad
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 3x1xi32=[0][0][0]

#map = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<3x1xi32>) -> tensor<3x1xi32> {
  %cst = arith.constant dense<1> : tensor<3x1xi32>
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]} ins(%cst : tensor<3x1xi32>) outs(%arg0 : tensor<3x1xi32>) attrs =  {target0} {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<3x1xi32>
  return %0 : tensor<3x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = transform.structured.pad %0 pad_to_multiple_of [2, 1] {copy_back_op = "none", padding_dimensions = [0, 1], padding_values = [0 : i32, 0 : i32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
