// shapefuzz-case: 1
// about: The fill of the init of a `topk` or a `scan` is spread over threads, but each thread then runs the whole op, and all update one result
// listed: wrong-gpu
// where: `iree-llvmgpu-tile-and-distribute`
// report: https://github.com/iree-org/iree/issues/20358
// report: https://github.com/iree-org/iree/issues/18649
// origin: 2901da21cca0
// target: iree
// chip: gfx1201
// depth: module
// culprit: iree-llvmgpu-tile-and-distribute
// expect: IREE 3.14.0: race in iree-llvmgpu-tile-and-distribute
// input: 1x2x1xi32=[[0][0]]
// input: 1x2x1xi32=[[0][0]]
// input: i32=1
// input: 1x2x1xi32=[[0][0]]

func.func @main(%arg0: tensor<1x2x1xi32>, %arg1: tensor<1x2x1xi32>, %arg2: i32, %arg3: tensor<1x2x1xi32>) -> tensor<1x2x1xi32> {
  %0 = linalg.fill ins(%arg2 : i32) outs(%arg3 : tensor<1x2x1xi32>) -> tensor<1x2x1xi32>
  %1:2 = "iree_linalg_ext.topk"(%arg1, %arg0, %0) ({
  ^bb0(%arg4: i32, %arg5: i32):
    %2 = arith.cmpi slt, %arg4, %arg5 : i32
    "iree_linalg_ext.yield"(%2) : (i1) -> ()
  }) {dimension = 2 : i32} : (tensor<1x2x1xi32>, tensor<1x2x1xi32>, tensor<1x2x1xi32>) -> (tensor<1x2x1xi32>, tensor<1x2x1xi32>)
  return %1#1 : tensor<1x2x1xi32>
}
