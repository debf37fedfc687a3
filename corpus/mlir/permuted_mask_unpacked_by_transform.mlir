// shapefuzz-case: 1
// about: The same under `transfer_to_scf`
// same-cause: permuted_mask_unpacked.mlir
// origin: 7e33b9f2a581
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.apply_patterns
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2x1xi1=[0][0]
// input: 2x1xi32=[0][0]
// input: 2x1xi1=[0][0]
// input: index=0
// input: i32=0

#map = affine_map<(d0, d1) -> (d1, d0)>
func.func @main(%arg0: vector<2x1xi1>, %arg1: memref<2x1xi32>, %arg2: vector<2x1xi1>, %arg3: index, %arg4: i32) {
  %0 = vector.transfer_read %arg1[%arg3, %arg3], %arg4, %arg0 {in_bounds = [true, true], permutation_map = #map} : memref<2x1xi32>, vector<1x2xi32>
  vector.transfer_write %0, %arg1[%arg3, %arg3], %arg2 {in_bounds = [true, true], permutation_map = #map} : vector<1x2xi32>, memref<2x1xi32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["func.func"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %0 {
      transform.apply_patterns.vector.transfer_to_scf full_unroll = true
    } : !transform.any_op
    transform.yield
  }
}
