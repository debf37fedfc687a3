// shapefuzz-case: 1
// about: A pack of dynamic type is replaced by a pad of static type
// listed: invalid-ir
// where: `BubbleUpPackThroughPadOp`
// origin: 0071e15bc719
// target: transforms
// passes: builtin.module(sf-propagate-data-layout)
// culprit: pattern BubbleUpPackThroughPadOp
// expect: MLIR 22.1.8: invalid-ir in sf-propagate-data-layout
// input: f32=0
// input: 1xf32=0
// input: index=1

func.func @main(%arg0: f32, %arg1: tensor<1xf32>, %arg2: index) -> tensor<?xf32> {
  %padded = tensor.pad %arg1 low[0] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg0 : f32
  } : tensor<1xf32> to tensor<1xf32>
  %0 = tensor.empty(%arg2) : tensor<?xf32>
  %pack = linalg.pack %padded inner_dims_pos = [] inner_tiles = [] into %0 : tensor<1xf32> -> tensor<?xf32>
  return %pack : tensor<?xf32>
}
