// shapefuzz-case: 1
// about: Each dim of a layout must get its own result of the delinearization
// target: transforms
// passes: --sf-delinearize-lane-ids
// expect: MLIR 22.1.8 with delinearize-basis-order: wrong-result in sf-delinearize-lane-ids
// expect: MLIR 22.1.8: pass

func.func @main(%out: memref<2x4xindex>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%lane, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %row = affine.apply affine_map<(id) -> (id mod 2)>(%lane) {sf.layout_dim = 0, sf.layout_sizes = array<i64: 2, 4>, sf.layout_strides = array<i64: 1, 2>}
    %column = affine.apply affine_map<(id) -> ((id floordiv 2) mod 4)>(%lane) {sf.layout_dim = 1, sf.layout_sizes = array<i64: 2, 4>, sf.layout_strides = array<i64: 1, 2>}
    memref.store %lane, %out[%row, %column] : memref<2x4xindex>
    gpu.terminator
  }
  return
}
