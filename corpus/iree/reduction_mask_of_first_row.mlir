// shapefuzz-case: 1
// about: The same for a masked `multi_reduction`
// same-cause: contraction_mask_of_first_row.mlir
// origin: ee5d904c79e9
// target: iree
// passes: builtin.module(func.func(iree-codegen-materialize-vector-masking))
// culprit: pattern iree_compiler::UnwrapMaskedMultiReductionPattern
// expect: IREE 3.14.0: wrong-result in iree-codegen-materialize-vector-masking
// input: 2xi32=0 0
// input: 1x2xi32=[1 1]
// input: 1x2xi1=[1 0]

func.func @main(%arg0: vector<2xi32>, %arg1: vector<1x2xi32>, %arg2: vector<1x2xi1>) -> vector<2xi32> {
  %0 = vector.mask %arg2 { vector.multi_reduction <add>, %arg1, %arg0 [0] : vector<1x2xi32> to vector<2xi32> } : vector<1x2xi1> -> vector<2xi32>
  return %0 : vector<2xi32>
}
