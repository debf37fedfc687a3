// shapefuzz-case: 1
// about: An `extract_slice` and `insert_slice` on the `iter_arg` of an `affine.for`
// listed: crash
// where: `loop-invariant-subset-hoisting`
// origin: 3b375733aa46
// target: transforms
// passes: builtin.module(loop-invariant-subset-hoisting)
// culprit: loop-invariant-subset-hoisting
// expect: MLIR 22.1.8: crash in loop-invariant-subset-hoisting
// input: i32=0

func.func @main(%arg0: tensor<i32>) -> tensor<i32> {
  %0 = affine.for %arg1 = -1 to 1 iter_args(%arg2 = %arg0) -> (tensor<i32>) {
    %extracted_slice = tensor.extract_slice %arg2[] [] [] : tensor<i32> to tensor<i32>
    %inserted_slice = tensor.insert_slice %extracted_slice into %arg2[] [] [] : tensor<i32> into tensor<i32>
    affine.yield %inserted_slice : tensor<i32>
  }
  return %0 : tensor<i32>
}
