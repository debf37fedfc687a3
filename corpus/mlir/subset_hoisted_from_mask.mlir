// shapefuzz-case: 1
// about: A read is hoisted out of its `vector.mask`, and masked-off lanes lose the padding
// same-cause: rewrite_inside_vector_mask.mlir
// origin: 79f66ea5103a
// target: transforms
// passes: builtin.module(loop-invariant-subset-hoisting)
// culprit: loop-invariant-subset-hoisting
// expect: MLIR 22.1.8: wrong-result in loop-invariant-subset-hoisting
// input: 1xi32=0
// input: index=0
// input: i32=-1
// input: index=-1
// input: index=1
// input: index=0

func.func @main(%arg0: tensor<1xi32>, %arg1: index, %arg2: i32, %arg3: index, %arg4: index, %arg5: index) -> tensor<1xi32> {
  %0 = scf.for %arg6 = %arg3 to %arg1 step %arg4 iter_args(%arg7 = %arg0) -> (tensor<1xi32>) {
    %1 = vector.create_mask %arg6 : vector<1xi1>
    %2 = vector.mask %1 { vector.transfer_read %arg7[%arg5], %arg2 {in_bounds = [true]} : tensor<1xi32>, vector<1xi32> } : vector<1xi1> -> vector<1xi32>
    %3 = vector.transfer_write %2, %arg7[%arg5] {in_bounds = [true]} : vector<1xi32>, tensor<1xi32>
    scf.yield %3 : tensor<1xi32>
  }
  return %0 : tensor<1xi32>
}
