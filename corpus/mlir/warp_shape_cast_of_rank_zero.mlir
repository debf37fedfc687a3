// shapefuzz-case: 1
// about: The source of a `shape_cast` from rank 0 is given a distributed type of rank 1
// listed: invalid-ir
// where: `WarpOpShapeCast`
// origin: 1a50543f0731
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpShapeCast
// expect: MLIR 22.1.8: invalid-ir in sf-distribute-warps
// input: 32xi32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: i32=0
// input: index=32
// input: index=1

func.func @main(%arg0: memref<32xi32>, %arg1: vector<i32>, %arg2: index, %arg3: index) {
  gpu.launch blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg3, %arg11 = %arg3, %arg12 = %arg3) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg2, %arg14 = %arg3, %arg15 = %arg3) {
    %0:2 = gpu.warp_execute_on_lane_0(%arg7)[32] -> (vector<1xi32>, vector<1xi32>) {
      %1 = vector.shape_cast %arg1 : vector<i32> to vector<1xi32>
      gpu.yield %1, %1 : vector<1xi32>, vector<1xi32>
    }
    vector.store %0#0, %arg0[%arg7] : memref<32xi32>, vector<1xi32>
    gpu.terminator
  }
  return
}
