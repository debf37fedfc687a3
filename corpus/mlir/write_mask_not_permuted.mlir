// shapefuzz-case: 1
// about: The mask's new dims are put in the wrong place
// origin: 916007981761
// target: transforms
// passes: builtin.module(transform-interpreter)
// expect: MLIR 22.1.8: invalid-ir in transform-interpreter
// input: index=0
// input: 2x1xf32=[0][0]
// input: 1x1x2xf32=[[0 0]]
// input: 1x2xi1=[0 0]
// input: index=0

#map = affine_map<(d0, d1, d2) -> (d2, d0)>
func.func @main(%arg0: index, %arg1: vector<2x1xf32>, %arg2: memref<1x1x2xf32>, %arg3: vector<1x2xi1>, %arg4: index) {
  vector.transfer_write %arg1, %arg2[%arg0, %arg4, %arg4], %arg3 {permutation_map = #map} : vector<2x1xf32>, memref<1x1x2xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.vectorize_children_and_apply_patterns %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
