// shapefuzz-case: 1
// about: ComposeCollapseOfExpandOp<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::CastOp, tensor::DimOp, RankedTensorType> in sf-expand-forall-destination makes an op that contradicts its type on tensor.collapse_shape and tensor.expand_shape with a dynamic shape
// same-cause: expand_shape_static_size_dynamic_type.mlir
// origin: ff356bd5a202
// target: transforms
// passes: builtin.module(sf-expand-forall-destination{top-down=false},canonicalize)
// culprit: pattern ComposeCollapseOfExpandOp
// expect: MLIR 22.1.8: crash in sf-expand-forall-destination
// input: i32=0
// input: index=0

"builtin.module"() ({
  "func.func"() <{function_type = (i32, index) -> (i32, tensor<27x?x1xi32>), sym_name = "main"}> ({
  ^bb0(%arg0: i32, %arg1: index):
    %0 = "arith.constant"() <{value = 1 : index}> : () -> index
    %1 = "tensor.empty"(%0) : (index) -> tensor<1x9x?xi32>
    %2 = "tensor.collapse_shape"(%1) <{reassociation = [[0], [1], [2]]}> : (tensor<1x9x?xi32>) -> tensor<1x9x?xi32>
    %3 = "tensor.collapse_shape"(%2) <{reassociation = [[0], [1], [2]]}> : (tensor<1x9x?xi32>) -> tensor<1x9x?xi32>
    %4 = "tensor.expand_shape"(%3, %0) <{reassociation = [[0, 1], [2, 3], [4]], static_output_shape = array<i64: 1, 1, 3, 3, -9223372036854775808>}> : (tensor<1x9x?xi32>, index) -> tensor<1x1x3x3x?xi32>
    %5 = "tensor.collapse_shape"(%4) <{reassociation = [[0], [1], [2, 3], [4]]}> : (tensor<1x1x3x3x?xi32>) -> tensor<1x1x9x?xi32>
    %6 = "tensor.dim"(%5, %arg1) : (tensor<1x1x9x?xi32>, index) -> index
    %7 = "tensor.empty"(%6) : (index) -> tensor<27x?x1xi32>
    %8 = "tensor.collapse_shape"(%7) <{reassociation = [[0], [1], [2]]}> : (tensor<27x?x1xi32>) -> tensor<27x?x1xi32>
    "func.return"(%arg0, %8) : (i32, tensor<27x?x1xi32>) -> ()
  }) : () -> ()
}) : () -> ()
