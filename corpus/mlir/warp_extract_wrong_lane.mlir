// shapefuzz-case: 1
// about: The lane that holds an element is its position divided and rounded up
// listed: wrong-read
// where: `WarpOpExtractScalar`, `WarpOpInsertScalar`
// culprit: pattern WarpOpInsertScalar
// target: transforms
// passes: builtin.module(sf-distribute-warps)
// culprit: pattern WarpOpExtractScalar
// expect: MLIR 22.1.8: wrong-result in sf-distribute-warps

func.func @main(%v: vector<64xi32>, %out: memref<32xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%lane, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (i32) {
      %e = vector.extract %v[1] : i32 from vector<64xi32>
      gpu.yield %e : i32
    }
    memref.store %r, %out[%lane] : memref<32xi32>
    gpu.terminator
  }
  return
}
