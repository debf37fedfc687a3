// shapefuzz-case: 1
// about: The size of a mask is cut to 32 bits with no lower clamp, so a very negative one sets lanes. Only the prover found it
// listed: wrong-pass
// where: `iree-codegen-vector-transfer-lowering`, `VectorCreateMaskOpConversion`
// contrived: the size is below -2^31
// origin: 114798bee08c
// target: iree
// passes: builtin.module(func.func(iree-codegen-vector-transfer-lowering))
// culprit: pattern VectorCreateMaskOpConversion
// expect: IREE 3.14.0: wrong-result in iree-codegen-vector-transfer-lowering
// input: index=-9223372034707292161

func.func @main(%arg0: index) -> vector<1xi1> {
  %0 = vector.create_mask %arg0 : vector<1xi1>
  return %0 : vector<1xi1>
}
