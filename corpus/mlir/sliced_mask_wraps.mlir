// shapefuzz-case: 1
// about: A slice's offset is subtracted from the size of a `create_mask`, so a size near the smallest index wraps
// listed: wrong-read
// where: `canonicalize`, `StridedSliceCreateMaskFolder`
// contrived: no mask has such a size
// origin: 37c0a23959da
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: pattern StridedSliceCreateMaskFolder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: index=-9223372036854775808

func.func @main(%arg0: index) -> vector<1xi1> {
  %0 = vector.create_mask %arg0 : vector<2xi1>
  %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<2xi1> to vector<1xi1>
  return %1 : vector<1xi1>
}
