// shapefuzz-case: 1
// about: A piece of a `constant_mask` is empty along one dim only
// listed: invalid-ir
// where: `UnrollConstantMaskPattern`
// origin: a08a58e872f0
// target: transforms
// passes: builtin.module(sf-unroll-vectors)
// culprit: pattern UnrollConstantMaskPattern
// expect: MLIR 22.1.8: invalid-ir in sf-unroll-vectors
// input: index=0
// input: 1x6xi32=[0 0 0 0 0 0]
// input: 1x6xi32=[0 0 0 0 0 0]

func.func @main(%arg0: index, %arg1: tensor<1x6xi32>, %arg2: vector<1x6xi32>) -> tensor<1x6xi32> {
  %0 = vector.constant_mask [1, 1] : vector<1x6xi1>
  %1 = vector.transfer_write %arg2, %arg1[%arg0, %arg0], %0 : vector<1x6xi32>, tensor<1x6xi32>
  return %1 : tensor<1x6xi32>
}
