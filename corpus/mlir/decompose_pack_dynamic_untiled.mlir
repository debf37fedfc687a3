// shapefuzz-case: 1
// about: A pack with a dynamic untiled dim: `tensor<?x1xi32>` to `?x1x4`, with a tile of 4 on the last dim
// listed: crash
// where: `linalg.decompose_pack_unpack`, `DecomposeOuterUnitDimsPackOpPattern`
// origin: 3bbcd4dd7819
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern linalg::DecomposeOuterUnitDimsPackOpPattern
// expect: MLIR 22.1.8: crash in transform-interpreter
// input: 1x1xi32=[0]
// input: 1x1xi32=[0]

func.func @main(%arg0: tensor<?x1xi32>, %arg1: tensor<?x1xi32>) -> tensor<?x1xi32> {
  %pack = linalg.pack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg1 : tensor<?x1xi32> -> tensor<?x1xi32>
  return %pack : tensor<?x1xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.linalg.decompose_pack_unpack
    } : !transform.any_op
    transform.yield
  }
}
