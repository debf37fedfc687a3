// shapefuzz-case: 1
// about: The mask is built from the last dim, whatever the permutation map
// listed: wrong-run
// where: `vector.materialize_masks`, `MaterializeTransferMask`
// origin: c7a672a0d765
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: pattern MaterializeTransferMask
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: index=0
// input: 1x2xi32=[-18 -14]
// input: 2xi32=-11 -17
// input: index=0

#map = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: index, %arg1: memref<1x2xi32>, %arg2: vector<2xi32>, %arg3: index) {
  vector.transfer_write %arg2, %arg1[%arg3, %arg0] {permutation_map = #map} : vector<2xi32>, memref<1x2xi32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.materialize_masks
    } : !transform.any_op
    transform.yield
  }
}
