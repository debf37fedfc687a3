// shapefuzz-case: 1
// about: With three distributed dims, the lane id is divided by the size of the wrong one
// listed: wrong-read
// where: `WarpOpTransferRead` and others that call `delinearizeLaneId`
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpTransferRead
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps

func.func @main(%in: memref<8x2x2xi32>, %out: memref<32x1x1xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%lane, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1x1x1xi32>) {
      %v = vector.transfer_read %in[%c0, %c0, %c0], %pad : memref<8x2x2xi32>, vector<8x2x2xi32>
      gpu.yield %v : vector<8x2x2xi32>
    }
    vector.transfer_write %r, %out[%lane, %c0, %c0] : vector<1x1x1xi32>, memref<32x1x1xi32>
    gpu.terminator
  }
  return
}
