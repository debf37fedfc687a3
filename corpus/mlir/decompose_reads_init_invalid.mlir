// shapefuzz-case: 1
// about: DecomposeLinalgOp in sf-decompose-generics leaves invalid IR on linalg.generic and linalg.index and tensor.extract: 'arith.minui' op requires the same type for all operands and results
// same-cause: decompose_reads_init.mlir
// origin: ba33c1b71eea
// target: transforms
// passes: builtin.module(sf-decompose-generics)
// culprit: pattern DecomposeLinalgOp
// expect: MLIR 22.1.8: invalid-ir in sf-decompose-generics
// input: 1xi32=0
// input: 1xi32=0

#map = affine_map<(d0) -> (d0)>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<1xi32>) -> tensor<1xi32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%arg1 : tensor<1xi32>) {
  ^bb0(%out: i32):
    %1 = linalg.index 0 : index
    %extracted = tensor.extract %arg0[%1] : tensor<1xi32>
    %2 = arith.minui %extracted, %out : i32
    linalg.yield %2 : i32
  } -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
