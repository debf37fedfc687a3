// shapefuzz-case: 1
// about: The second op reads the peeled value in place of the init
// listed: wrong-run
// where: `DecomposeLinalgOp`
// origin: 569ba1765f57
// target: transforms
// passes: builtin.module(sf-decompose-generics)
// culprit: pattern DecomposeLinalgOp
// expect: MLIR 22.1.8: wrong-result in sf-decompose-generics
// input: i32=0
// input: i32=1

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<i32>, %arg1: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map], iterator_types = []} ins(%arg0 : tensor<i32>) outs(%arg1 : tensor<i32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.subi %in, %in : i32
    %2 = arith.addi %out, %1 : i32
    linalg.yield %2 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
