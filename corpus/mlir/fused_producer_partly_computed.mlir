// shapefuzz-case: 1
// about: The producer's other users get only the part that the loop computes
// listed: wrong-run
// where: `structured.fuse_into_containing_op`
// needs: shared_outs\(%[a-z0-9_]+ = %arg
// origin: f9c9f978c19a
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse_into_containing_op
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 1xf32=0
// input: 2xf32=1 1
// input: index=1
// input: index=1
// input: f32=0

#map = affine_map<(d0) -> ()>
#map1 = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<2xf32>, %arg2: index, %arg3: index, %arg4: tensor<f32>) -> (tensor<2xf32>, tensor<1xf32>) {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel"]} ins(%arg4 : tensor<f32>) outs(%arg1 : tensor<2xf32>) attrs =  {target1} {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<2xf32>
  %1 = scf.forall (%arg5, %arg6, %arg7, %arg8) in (%arg2, 1, 1, %arg3) shared_outs(%arg9 = %arg0) -> (tensor<1xf32>) {
    %extracted_slice = tensor.extract_slice %0[%arg5] [1] [1] : tensor<2xf32> to tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg9[%arg5] [1] [1] : tensor<1xf32> into tensor<1xf32>
    }
  } {handle0}
  return %0, %1 : tensor<2xf32>, tensor<1xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {handle0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
