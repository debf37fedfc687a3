// shapefuzz-case: 1
// about: A leading unit dim that may be out of bounds loses its check
// origin: 882a757f64d6
// target: transforms
// passes: builtin.module(sf-drop-vector-unit-dims)
// expect: MLIR 22.1.8: wrong-result in sf-drop-vector-unit-dims
// input: 1x2xf32=[-2 2]
// input: index=1
// input: f32=-6

func.func @main(%arg0: tensor<1x2xf32>, %arg1: index, %arg2: f32) -> vector<1x1xf32> {
  %0 = vector.transfer_read %arg0[%arg1, %arg1], %arg2 : tensor<1x2xf32>, vector<1x1xf32>
  return %0 : vector<1x1xf32>
}
