// shapefuzz-case: 1
// about: The producer of a shared output is fused, and the elements that the loop does not write lose its values
// listed: wrong-read
// where: `structured.fuse_into_containing_op`
// origin: 76e2e666a789
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.fuse_into_containing_op
// needs: shared_outs
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=0 0
// input: i32=1

func.func @main(%arg0: tensor<2xi32>, %arg1: i32) -> tensor<2xi32> {
  %0 = linalg.fill ins(%arg1 : i32) outs(%arg0 : tensor<2xi32>) -> tensor<2xi32>
  %1 = scf.forall (%arg2) in (1) shared_outs(%arg3 = %0) -> (tensor<2xi32>) {
    %extracted_slice = tensor.extract_slice %arg3[%arg2] [1] [1] : tensor<2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %1 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["linalg.fill"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.match ops{["scf.forall"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %fused_op, %new_containing_op = transform.structured.fuse_into_containing_op %0 into %1 : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
