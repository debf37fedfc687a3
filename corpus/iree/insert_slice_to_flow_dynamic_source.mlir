// shapefuzz-case: 1
// about: An `insert_slice` of a dynamic source that is no contiguous part of its destination
// listed: crash
// where: `iree-dispatch-creation-convert-tensor-to-flow`
// origin: aa399926acca
// target: iree
// passes: builtin.module(util.func(iree-dispatch-creation-convert-tensor-to-flow))
// function: subtensor_insert
// culprit: iree-dispatch-creation-convert-tensor-to-flow
// expect: IREE 3.14.0: crash in iree-dispatch-creation-convert-tensor-to-flow
// input: 1x1xf32=[0]
// input: 1x2xf32=[0 0]
// input: index=1

"util.func"() <{function_type = (tensor<?x1xf32>, tensor<1x2xf32>, index) -> tensor<1x2xf32>, sym_name = "subtensor_insert"}> ({
^bb0(%arg0: tensor<?x1xf32>, %arg1: tensor<1x2xf32>, %arg2: index):
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0, 0] [%arg2, 1] [1, 1] : tensor<?x1xf32> into tensor<1x2xf32>
  "util.return"(%inserted_slice) : (tensor<1x2xf32>) -> ()
}) : () -> ()
