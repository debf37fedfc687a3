// shapefuzz-case: 1
// about: A masked-off lane takes the source, not the accumulator
// listed: wrong-run
// where: `canonicalize`, `ElideUnitDimsInMultiDimReduction`
// origin: fab2fb49c5e0
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern ElideUnitDimsInMultiDimReduction
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xf32=6
// input: 1x1xi1=[0]
// input: 1x1xf32=[-6]

func.func @main(%arg0: vector<1xf32>, %arg1: vector<1x1xi1>, %arg2: vector<1x1xf32>) -> vector<1xf32> {
  %0 = vector.mask %arg1 { vector.multi_reduction <maximumf>, %arg2, %arg0 [1] : vector<1x1xf32> to vector<1xf32> } : vector<1x1xi1> -> vector<1xf32>
  return %0 : vector<1xf32>
}
