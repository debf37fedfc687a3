// shapefuzz-case: 1
// about: With two distributed dims, the inserted slice is split among fewer lanes than the warp has
// listed: invalid-ir
// where: `WarpOpInsertStridedSlice`
// origin: a5fcbe0305db
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpInsertStridedSlice
// expect: MLIR 22.1.8: invalid-ir in sf-distribute-warps
// input: 2x1xi32=[0][0]
// input: 2x1x2xi32=[[0 0]][[0 0]]
// input: index=32
// input: index=1
// input: 32x2x2xi32=[[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]][[0 0][0 0]]
// input: index=0

func.func @main(%arg0: vector<2x1xi32>, %arg1: memref<2x1x2xi32>, %arg2: index, %arg3: index, %arg4: vector<32x2x2xi32>, %arg5: index) {
  gpu.launch blocks(%arg6, %arg7, %arg8) in (%arg12 = %arg3, %arg13 = %arg3, %arg14 = %arg3) threads(%arg9, %arg10, %arg11) in (%arg15 = %arg2, %arg16 = %arg3, %arg17 = %arg3) {
    %0 = gpu.warp_execute_on_lane_0(%arg9)[32] -> (vector<2x1x2xi32>) {
      %1 = vector.insert_strided_slice %arg0, %arg4 {offsets = [0, 0, 0], strides = [1, 1]} : vector<2x1xi32> into vector<32x2x2xi32>
      gpu.yield %1 : vector<32x2x2xi32>
    }
    vector.transfer_write %0, %arg1[%arg5, %arg5, %arg5] {in_bounds = [true, true, true]} : vector<2x1x2xi32>, memref<2x1x2xi32>
    gpu.terminator
  }
  return
}
