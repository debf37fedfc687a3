// shapefuzz-case: 1
// about: A write inside a `vector.mask` is taken to overwrite all of an earlier write
// same-cause: rewrite_inside_vector_mask.mlir
// origin: 67dff27fc66b
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern FoldWaw
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xi32=0
// input: 1xi32=1
// input: 1xi1=0
// input: index=0

func.func @main(%arg0: vector<1xi32>, %arg1: tensor<1xi32>, %arg2: vector<1xi1>, %arg3: index) -> tensor<1xi32> {
  %0 = vector.transfer_write %arg0, %arg1[%arg3] {in_bounds = [true]} : vector<1xi32>, tensor<1xi32>
  %1 = vector.mask %arg2 { vector.transfer_write %arg0, %0[%arg3] {in_bounds = [true]} : vector<1xi32>, tensor<1xi32> } : vector<1xi1> -> tensor<1xi32>
  return %1 : tensor<1xi32>
}
