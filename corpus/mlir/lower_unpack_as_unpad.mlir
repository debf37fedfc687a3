// shapefuzz-case: 1
// about: An unpack whose tiled dim is not the last is lowered to one slice
// listed: invalid-ir
// where: `structured.lower_unpack`
// origin: 2d8b32b7cacb
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.lower_unpack
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: 1x1x2xi32=[[0 0]]
// input: 2x1xi32=[0][0]

func.func @main(%arg0: tensor<1x1x2xi32>, %arg1: tensor<2x1xi32>) -> tensor<2x1xi32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %arg1 {target1} : tensor<1x1x2xi32> -> tensor<2x1xi32>
  return %unpack : tensor<2x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.cast %0 : !transform.any_op to !transform.op<"linalg.unpack">
    %empty_op, %transpose_op, %collapse_shape_op, %extract_slice_op = transform.structured.lower_unpack %1 : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">)
    transform.yield
  }
}
