// shapefuzz-case: 1
// about: A pack without tiles gets a slice of the wrong size, and with a dynamic size it crashes
// listed: invalid-ir
// where: `iree-codegen-decompose-pack-unpack-ops`
// contrived: the pack does nothing
// origin: fecbdbd5bc30
// target: iree
// passes: builtin.module(func.func(iree-codegen-decompose-pack-unpack-ops{tile-outer-to-one=true}))
// culprit: pattern linalg::DecomposeOuterUnitDimsPackOpPattern
// expect: IREE 3.14.0: invalid-ir in iree-codegen-decompose-pack-unpack-ops
// input: 2xi32=-13 20
// input: i32=2
// input: 2xi32=-16 6

func.func @main(%arg0: tensor<2xi32>, %arg1: i32, %arg2: tensor<2xi32>) -> tensor<2xi32> {
  %pack = linalg.pack %arg0 padding_value(%arg1 : i32) inner_dims_pos = [] inner_tiles = [] into %arg2 : tensor<2xi32> -> tensor<2xi32>
  return %pack : tensor<2xi32>
}
