// shapefuzz-case: 1
// about: A value that is yielded with two distributions gets operands of one and a result of the other
// listed: invalid-ir
// where: `WarpOpElementwise`
// origin: 302265687bcc
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpElementwise
// expect: MLIR 22.1.8: invalid-ir in sf-distribute-warps
// input: 2x2x1xf32=[[0][0]][[0][0]]
// input: 2x1x2xf32=[[0 0]][[0 0]]
// input: index=0
// input: index=32
// input: index=1
// input: 2x32x2xf32=[[0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0]][[0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0][0 0]]

func.func @main(%arg0: memref<2x2x1xf32>, %arg1: memref<2x1x2xf32>, %arg2: index, %arg3: index, %arg4: index, %arg5: vector<2x32x2xf32>) {
  gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg4, %arg13 = %arg4, %arg14 = %arg4) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg3, %arg16 = %arg4, %arg17 = %arg4) {
    %0:2 = gpu.warp_execute_on_lane_0(%arg9)[32] -> (vector<2x2x1xf32>, vector<2x1x2xf32>) {
      %1 = arith.subf %arg5, %arg5 : vector<2x32x2xf32>
      gpu.yield %1, %1 : vector<2x32x2xf32>, vector<2x32x2xf32>
    }
    vector.transfer_write %0#0, %arg0[%arg2, %arg2, %arg2] : vector<2x2x1xf32>, memref<2x2x1xf32>
    vector.transfer_write %0#1, %arg1[%arg2, %arg2, %arg2] : vector<2x1x2xf32>, memref<2x1x2xf32>
    gpu.terminator
  }
  return
}
