// shapefuzz-case: 1
// about: With the pad of an init hoisted out of a reduction loop, a slice of the padded tile keeps its offset in the whole tensor
// listed: wrong-read
// where: `structured.hoist_pad`
// origin: f23cff27023c
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.hoist_pad
// needs: iter_args
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xi32=0 0
// input: index=2
// input: index=1
// input: index=1
// input: index=1
// input: index=0
// input: index=0

func.func @main(%arg0: tensor<2xi32>, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index) -> tensor<2xi32> {
  %0 = scf.for %arg7 = %arg5 to %arg1 step %arg3 iter_args(%arg8 = %arg0) -> (tensor<2xi32>) {
    %c0_i32 = arith.constant 0 : i32
    %1 = scf.for %arg9 = %arg6 to %arg2 step %arg4 iter_args(%arg10 = %arg8) -> (tensor<2xi32>) {
      %extracted_slice = tensor.extract_slice %arg10[%arg7] [1] [1] : tensor<2xi32> to tensor<1xi32>
      %padded = tensor.pad %extracted_slice low[0] high[0] {
      ^bb0(%arg11: index):
        tensor.yield %c0_i32 : i32
      } {handle0} : tensor<1xi32> to tensor<1xi32>
      %extracted_slice_0 = tensor.extract_slice %padded[0] [1] [1] : tensor<1xi32> to tensor<1xi32>
      %inserted_slice = tensor.insert_slice %extracted_slice_0 into %arg10[%arg7] [1] [1] : tensor<1xi32> into tensor<2xi32>
      scf.yield %inserted_slice : tensor<2xi32>
    }
    scf.yield %1 : tensor<2xi32>
  }
  return %0 : tensor<2xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op) {
    %0 = transform.structured.match attributes {handle0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.hoist_pad %0 by 1 loops : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
