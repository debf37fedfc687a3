// shapefuzz-case: 1
// about: The new destination of a dynamic unpack has no size
// listed: invalid-ir
// where: `PushDownUnPackThroughPadOp`
// report: https://github.com/llvm/llvm-project/pull/171122
// origin: 421cb799f28e
// target: transforms
// passes: builtin.module(sf-propagate-data-layout)
// culprit: pattern PushDownUnPackThroughPadOp
// expect: MLIR 22.1.8: invalid-ir in sf-propagate-data-layout
// input: 1xi32=0
// input: 1xi32=0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<?xi32>, %arg2: i32) -> tensor<?xi32> {
  %unpack = linalg.unpack %arg0 inner_dims_pos = [] inner_tiles = [] into %arg1 : tensor<1xi32> -> tensor<?xi32>
  %padded = tensor.pad %unpack low[0] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg2 : i32
  } : tensor<?xi32> to tensor<?xi32>
  return %padded : tensor<?xi32>
}
