// shapefuzz-case: 1
// about: The peeled comparison stands in for the init
// same-cause: decompose_reads_init.mlir
// origin: 2c5e460aafd2
// target: transforms
// passes: builtin.module(sf-decompose-generics)
// culprit: pattern DecomposeLinalgOp
// expect: MLIR 22.1.8: invalid-ir in sf-decompose-generics
// input: f32=0

#map = affine_map<() -> ()>
func.func @main(%arg0: tensor<f32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%arg0 : tensor<f32>) {
  ^bb0(%out: f32):
    %1 = arith.cmpf ogt, %out, %out : f32
    %2 = arith.addf %out, %out : f32
    %3 = arith.select %1, %out, %2 : f32
    linalg.yield %3 : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
