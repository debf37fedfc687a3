// shapefuzz-case: 1
// about: The same for a `scan`
// same-cause: topk_run_by_all_threads.mlir
// culprit: iree-codegen-reconcile-translation-info
// origin: 2b127dbe5a3a
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-llvmgpu-tile-and-distribute
// expect: IREE 3.14.0: race in iree-llvmgpu-tile-and-distribute
// input: 1x2x2xi32=[[0 0][0 0]]
// input: i32=0
// input: 1x2x2xi32=[[0 0][0 0]]
// input: 1x2xi32=[0 0]

func.func @main(%arg0: tensor<1x2x2xi32>, %arg1: i32, %arg2: tensor<1x2x2xi32>, %arg3: tensor<1x2xi32>) -> tensor<1x2x2xi32> {
  %0 = linalg.fill ins(%arg1 : i32) outs(%arg3 : tensor<1x2xi32>) -> tensor<1x2xi32>
  %1:2 = "iree_linalg_ext.scan"(%arg0, %arg2, %0) ({
  ^bb0(%arg4: i32, %arg5: i32):
    "iree_linalg_ext.yield"(%arg4) : (i32) -> ()
  }) {dimension = 2 : i32, inclusive = false} : (tensor<1x2x2xi32>, tensor<1x2x2xi32>, tensor<1x2xi32>) -> (tensor<1x2x2xi32>, tensor<1x2xi32>)
  return %1#0 : tensor<1x2x2xi32>
}
