// shapefuzz-case: 1
// about: A value that is yielded with two distributions gets operands of one and a result of the other
// same-cause: warp_two_distributions.mlir
// origin: cf351b3a565c
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpInsert
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps
// input: 2x32xi32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: 2x2x32xi32=[[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]][[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]]
// input: 2x2x1xi32=[[0][0]][[0][0]]
// input: index=0
// input: index=0
// input: index=0
// input: index=0
// input: index=0
// input: index=0
// input: index=32
// input: index=1
// input: 2x2x32xi32=[[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]][[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0][0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]]

func.func @main(%arg0: vector<2x32xi32>, %arg1: memref<2x2x32xi32>, %arg2: memref<2x2x1xi32>, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: vector<2x2x32xi32>) {
  gpu.launch blocks(%arg12, %arg13, %arg14) in (%arg18 = %arg10, %arg19 = %arg10, %arg20 = %arg10) threads(%arg15, %arg16, %arg17) in (%arg21 = %arg9, %arg22 = %arg10, %arg23 = %arg10) {
    %0:2 = gpu.warp_execute_on_lane_0(%arg15)[32] -> (vector<2x2x32xi32>, vector<2x2x1xi32>) {
      %1 = vector.insert %arg0, %arg11 [0] : vector<2x32xi32> into vector<2x2x32xi32>
      gpu.yield %1, %arg11 : vector<2x2x32xi32>, vector<2x2x32xi32>
    }
    vector.transfer_write %0#0, %arg1[%arg7, %arg8, %arg3] : vector<2x2x32xi32>, memref<2x2x32xi32>
    vector.transfer_write %0#1, %arg2[%arg4, %arg5, %arg6] : vector<2x2x1xi32>, memref<2x2x1xi32>
    gpu.terminator
  }
  return
}
