// shapefuzz-case: 1
// about: Extensions from two different types are folded into one `vector.contract`
// listed: invalid-ir
// where: `iree-codegen-generic-vectorization`, `FoldArithExtIntoContractionOp`
// report: https://github.com/llvm/llvm-project/pull/221298
// origin: 3df90a23d61a
// target: iree
// chip: gfx1151
// depth: module
// culprit: pattern FoldArithExtIntoContractionOp
// expect: IREE 3.14.0: invalid-ir in iree-codegen-generic-vectorization
// input: 2xf8E5M2=0 0
// input: 2x2xf8E4M3FN=[0 0][0 0]
// input: 2xf32=0 0

#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<2xf8E5M2>, %arg1: tensor<2x2xf8E4M3FN>, %arg2: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2xf8E5M2>, tensor<2x2xf8E4M3FN>) outs(%arg2 : tensor<2xf32>) {
  ^bb0(%in: f8E5M2, %in_0: f8E4M3FN, %out: f32):
    %1 = arith.extf %in : f8E5M2 to f32
    %2 = arith.extf %in_0 : f8E4M3FN to f32
    %3 = arith.mulf %1, %2 : f32
    %4 = arith.addf %out, %3 : f32
    linalg.yield %4 : f32
  } -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
