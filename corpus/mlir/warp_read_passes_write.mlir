// shapefuzz-case: 1
// about: A read leaves the warp region past a later write to its memref
// listed: wrong-read
// where: `WarpOpTransferRead`
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpTransferRead
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps

func.func @main(%m: memref<32xi32>, %out: memref<32xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%lane, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1xi32>) {
      %v = vector.transfer_read %m[%c0], %pad : memref<32xi32>, vector<32xi32>
      memref.store %pad, %m[%c0] : memref<32xi32>
      gpu.yield %v : vector<32xi32>
    }
    vector.transfer_write %r, %out[%lane] : vector<1xi32>, memref<32xi32>
    gpu.terminator
  }
  return
}
