// shapefuzz-case: 1
// about: An extract leaves the warp region without its dynamic position
// listed: invalid-ir
// where: `WarpOpExtract`
// origin: 13e0c94af5a8
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpExtract
// expect: MLIR 22.1.8: invalid-ir in sf-distribute-warps
// input: 2x1xf32=[0][0]
// input: 1xf32=0
// input: index=0
// input: index=32
// input: index=1
// input: index=0
// input: 2x1xf32=[0][0]

#map = affine_map<(d0) -> (d0 mod 2)>
func.func @main(%arg0: memref<2x1xf32>, %arg1: memref<1xf32>, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: vector<2x1xf32>) {
  gpu.launch blocks(%arg7, %arg8, %arg9) in (%arg13 = %arg4, %arg14 = %arg4, %arg15 = %arg4) threads(%arg10, %arg11, %arg12) in (%arg16 = %arg3, %arg17 = %arg4, %arg18 = %arg4) {
    %0 = gpu.warp_execute_on_lane_0(%arg10)[32] -> (vector<1xf32>) {
      %1 = affine.apply #map(%arg2)
      %2 = vector.extract %arg6[%1] : vector<1xf32> from vector<2x1xf32>
      vector.transfer_write %arg6, %arg0[%arg5, %arg5] : vector<2x1xf32>, memref<2x1xf32>
      gpu.yield %2 : vector<1xf32>
    }
    vector.transfer_write %0, %arg1[%arg5] : vector<1xf32>, memref<1xf32>
    gpu.terminator
  }
  return
}
