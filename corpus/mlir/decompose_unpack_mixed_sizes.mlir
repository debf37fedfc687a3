// shapefuzz-case: 1
// about: A unit dim that is static on one side of the unpack and dynamic on the other is dropped on one side only
// listed: invalid-ir
// where: `DecomposeOuterUnitDimsUnPackOpPattern`
// needs: linalg\.unpack.*\?
// target: transforms
// passes: builtin.module(sf-decompose-unit-pack)
// culprit: pattern linalg::DecomposeOuterUnitDimsUnPackOpPattern
// expect: MLIR 22.1.8: invalid-ir in sf-decompose-unit-pack
// input: 1x1x2xi32=[[1 2]]
// input: 1x2xi32=[0 0]

func.func @main(%a: tensor<1x1x2xi32>, %b: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %0 = linalg.unpack %a inner_dims_pos = [1] inner_tiles = [2] into %b : tensor<1x1x2xi32> -> tensor<?x2xi32>
  return %0 : tensor<?x2xi32>
}
