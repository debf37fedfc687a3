// shapefuzz-case: 1
// about: A write inside a `vector.mask` of what was read is folded to the whole source
// same-cause: rewrite_inside_vector_mask.mlir
// needs: vector\.mask
// origin: 9340309343ad
// target: iree
// passes: builtin.module(func.func(iree-util-optimize-int-arithmetic))
// culprit: a folder
// expect: IREE 3.14.0: wrong-result in iree-util-optimize-int-arithmetic
// input: 1xi32=0
// input: 1xi32=1
// input: 1xi1=0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>, %arg2: vector<1xi1>, %arg3: i32) -> tensor<1xi32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %arg0[%c0], %arg3 {in_bounds = [true]} : tensor<1xi32>, vector<1xi32>
  %1 = vector.mask %arg2 { vector.transfer_write %0, %arg1[%c0] {in_bounds = [true]} : vector<1xi32>, tensor<1xi32> } : vector<1xi1> -> tensor<1xi32>
  return %1 : tensor<1xi32>
}
