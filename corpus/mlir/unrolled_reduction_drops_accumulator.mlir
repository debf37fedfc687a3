// shapefuzz-case: 1
// about: The accumulator of a `vector.reduction` is dropped
// listed: wrong-read
// where: `UnrollReductionPattern`
// origin: 17f71faae4bf
// target: transforms
// passes: builtin.module(sf-unroll-vectors)
// culprit: pattern UnrollReductionPattern
// expect: MLIR 22.1.8: wrong-result in sf-unroll-vectors
// input: 6xf32=0 0 0 0 0 0
// input: f32=-1

func.func @main(%arg0: vector<6xf32>, %arg1: f32) -> f32 {
  %0 = vector.reduction <add>, %arg0, %arg1 : vector<6xf32> into f32
  return %0 : f32
}
