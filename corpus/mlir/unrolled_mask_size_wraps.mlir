// shapefuzz-case: 1
// about: A piece's offset is subtracted before the size is clamped, so a size near the smallest index wraps and sets lanes
// listed: wrong-run
// where: `UnrollCreateMaskPattern`
// contrived: no mask has such a size
// origin: 520de8f9d948
// target: transforms
// passes: builtin.module(sf-unroll-vectors)
// culprit: pattern UnrollCreateMaskPattern
// expect: MLIR 22.1.8: wrong-result in sf-unroll-vectors
// input: index=-9223372036854775807

func.func @main(%arg0: index) -> vector<6xi1> {
  %0 = vector.create_mask %arg0 : vector<6xi1>
  return %0 : vector<6xi1>
}
