// shapefuzz-case: 1
// about: The same for the lane that inserts an element
// same-cause: warp_extract_wrong_lane.mlir
// origin: b93c724d6be9
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpInsertScalar
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps
// input: 32x3xi32=[0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0][0 0 0]
// input: 96xi32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: index=32
// input: index=1
// input: index=0
// input: i32=1

func.func @main(%arg0: memref<32x3xi32>, %arg1: vector<96xi32>, %arg2: index, %arg3: index, %arg4: index, %arg5: i32) {
  gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg3, %arg13 = %arg3, %arg14 = %arg3) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg2, %arg16 = %arg3, %arg17 = %arg3) {
    %0 = gpu.warp_execute_on_lane_0(%arg9)[32] -> (vector<3xi32>) {
      %1 = vector.insert %arg5, %arg1 [1] : i32 into vector<96xi32>
      gpu.yield %1 : vector<96xi32>
    }
    vector.transfer_write %0, %arg0[%arg9, %arg4] : vector<3xi32>, memref<32x3xi32>
    gpu.terminator
  }
  return
}
