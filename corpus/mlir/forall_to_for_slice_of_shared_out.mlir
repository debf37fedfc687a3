// shapefuzz-case: 1
// about: scf-forall-to-for leaves invalid IR on scf.forall and tensor.extract_slice and tensor.parallel_insert_slice: 'tensor.extract_slice' op operand #0 must be ranked tensor of any type values, but got ...
// same-cause: forall_to_for_shared_outs.mlir
// origin: d7fedba16efd
// target: transforms
// passes: builtin.module(scf-forall-to-for)
// culprit: scf-forall-to-for
// expect: MLIR 22.1.8: invalid-ir in scf-forall-to-for
// input: i32=0
// input: index=1
// input: index=1
// input: i32=0

func.func @main(%arg0: tensor<i32>, %arg1: index, %arg2: index, %arg3: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %0 = scf.forall (%arg4) in (%arg1) shared_outs(%arg5 = %arg3) -> (tensor<i32>) {
    %extracted_slice = tensor.extract_slice %arg5[] [] [] : tensor<i32> to tensor<i32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %extracted_slice into %arg5[] [] [] : tensor<i32> into tensor<i32>
    }
  }
  %1 = scf.forall (%arg4, %arg5) in (1, %arg2) shared_outs(%arg6 = %arg0) -> (tensor<i32>) {
    scf.forall.in_parallel {
    }
  }
  return %1, %0 : tensor<i32>, tensor<i32>
}
