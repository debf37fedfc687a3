// shapefuzz-case: 1
// about: An op inside a `vector.mask` is replaced by an equal op that has no mask
// same-cause: rewrite_inside_vector_mask.mlir
// origin: 950212de8fc0
// target: transforms
// passes: builtin.module(cse)
// culprit: cse
// expect: MLIR 22.1.8: wrong-result in cse
// input: i32=0
// input: 1xi32=1
// input: 1xi1=0

func.func @main(%arg0: i32, %arg1: vector<1xi32>, %arg2: vector<1xi1>) -> (i32, i32) {
  %0 = vector.multi_reduction <add>, %arg1, %arg0 [0] : vector<1xi32> to i32
  %1 = vector.mask %arg2 { vector.multi_reduction <add>, %arg1, %arg0 [0] : vector<1xi32> to i32 } : vector<1xi1> -> i32
  return %0, %1 : i32, i32
}
