// shapefuzz-case: 1
// about: A loop's shared output gets the producer's first init, whichever result it was
// listed: wrong-run
// where: `structured.fuse_into_containing_op`
// needs: :[2-9] = linalg
// origin: 76aedce88530
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse_into_containing_op
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: i32=0
// input: i32=-1

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>) -> tensor<i32> {
  %0:2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} outs(%arg1, %arg0 : tensor<i32>, tensor<i32>) attrs =  {target1} {
  ^bb0(%out: i32, %out_0: i32):
    linalg.yield %out, %out_0 : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %0#1) -> (tensor<i32>) {
    %extracted_slice = tensor.extract_slice %arg3[] [] [] : tensor<i32> to tensor<i32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[] [] [] : tensor<i32> into tensor<i32>
    }
  } {handle0}
  return %1 : tensor<i32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {handle0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match attributes {target1} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %1 into %0 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
