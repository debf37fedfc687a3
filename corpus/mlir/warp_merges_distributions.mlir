// shapefuzz-case: 1
// about: A value that is yielded twice, once split and once whole, is merged into one result
// listed: wrong-read
// where: `WarpOpDeadResult`
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpDeadResult
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps

func.func @main(%in: memref<64xi32>, %parts: memref<32x2xi32>, %wholes: memref<32x64xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  %c0 = arith.constant 0 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%lane, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %r:2 = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<2xi32>, vector<64xi32>) {
      %v = vector.load %in[%c0] : memref<64xi32>, vector<64xi32>
      gpu.yield %v, %v : vector<64xi32>, vector<64xi32>
    }
    vector.transfer_write %r#0, %parts[%lane, %c0] : vector<2xi32>, memref<32x2xi32>
    vector.transfer_write %r#1, %wholes[%lane, %c0] : vector<64xi32>, memref<32x64xi32>
    gpu.terminator
  }
  return
}
