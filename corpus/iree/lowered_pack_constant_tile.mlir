// shapefuzz-case: 1
// about: A tile size that is a constant operand gives a pad of static size and dynamic type
// listed: invalid-ir
// where: `iree-codegen-decompose-pack-unpack-ops`, `LowerPackPattern`
// origin: 495b88814960
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops{tile-outer-to-one=true use-only-reshapes=true}))
// culprit: pattern iree_compiler::LowerPackPattern
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-pack-unpack-ops
// input: 1xf32=0
// input: 1x1xf32=[0]

func.func @main(%arg0: tensor<1xf32>, %arg1: tensor<1x?xf32>) -> tensor<1x?xf32> {
  %c1 = arith.constant 1 : index
  %pack = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [%c1] into %arg1 : tensor<1xf32> -> tensor<1x?xf32>
  return %pack : tensor<1x?xf32>
}
