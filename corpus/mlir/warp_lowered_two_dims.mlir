// shapefuzz-case: 1
// about: With two distributed dims, each is indexed by the whole lane id
// listed: wrong-read
// where: `WarpOpToScfIfPattern`
// target: transforms
// passes: builtin.module(sf-lower-warps)
// culprit: pattern WarpOpToScfIfPattern
// expect: MLIR 22.1.8: wrong-result in sf-lower-warps

func.func @main(%v: vector<2x16xi32>, %out: memref<32x1xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%lane, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1x1xi32>) {
      gpu.yield %v : vector<2x16xi32>
    }
    vector.transfer_write %r, %out[%lane, %c0] : vector<1x1xi32>, memref<32x1xi32>
    gpu.terminator
  }
  return
}
