// Part of A times the transpose of 2A, with the lanes placed by the formulas of
// AMD's Matrix Instruction Calculator.
// want: 4x4xf32=10584 17304 24024 30744 12184 19928 27672 35416 13784 22552 31320 40088 15384 25176 34968 44760
func.func @mfma(%a: tensor<32x8xf16>) -> vector<4x4xf32> {
  %pad = ub.poison : f16
  %d = memref.alloc() : memref<32x32xf32>
  scf.forall (%lane) in (64) {
    %i = affine.apply affine_map<(lane) -> (lane mod 32)>(%lane)
    %k = affine.apply affine_map<(lane) -> (lane floordiv 32 * 4)>(%lane)
    %x = vector.transfer_read %a[%i, %k], %pad : tensor<32x8xf16>, vector<4xf16>
    %y = arith.addf %x, %x : vector<4xf16>
    %c = arith.constant dense<0.0> : vector<16xf32>
    %r = amdgpu.mfma 32x32x8 %x * %y + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<16xf32>
    affine.for %e = 0 to 16 {
      %row = affine.apply affine_map<(lane, e) -> (e floordiv 4 * 8 + lane floordiv 32 * 4 + e mod 4)>(%lane, %e)
      %v = vector.extract %r[%e] : f32 from vector<16xf32>
      memref.store %v, %d[%row, %i] : memref<32x32xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %part = vector.load %d[%c6, %c1] : memref<32x32xf32>, vector<4x4xf32>
  return %part : vector<4x4xf32>
}
// -----
// The same on RDNA3.
// want: 4x4xf32=82608~ 136112~ 189616~ 243120~ 95152~ 156848~ 218544~ 280240~ 107696~ 177584~ 247472~ 317360~ 120240~ 198320~ 276400~ 354480~
func.func @wmma_is_inexact(%a: tensor<16x16xf16>) -> vector<4x4xf32> {
  %pad = ub.poison : f16
  %d = memref.alloc() : memref<16x16xf32>
  scf.forall (%lane) in (32) {
    %i = affine.apply affine_map<(lane) -> (lane mod 16)>(%lane)
    %k = affine.apply affine_map<(lane) -> (0)>(%lane)
    %x = vector.transfer_read %a[%i, %k], %pad : tensor<16x16xf16>, vector<16xf16>
    %y = arith.addf %x, %x : vector<16xf16>
    %c = arith.constant dense<0.0> : vector<8xf32>
    %r = amdgpu.wmma 16x16x16 %x * %y + %c : vector<16xf16>, vector<16xf16>, vector<8xf32>
    affine.for %e = 0 to 8 {
      %row = affine.apply affine_map<(lane, e) -> (e * 2 + lane floordiv 16)>(%lane, %e)
      %v = vector.extract %r[%e] : f32 from vector<8xf32>
      memref.store %v, %d[%row, %i] : memref<16x16xf32>
    }
  } {mapping = [#gpu.thread<x>]}
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %part = vector.load %d[%c6, %c1] : memref<16x16xf32>, vector<4x4xf32>
  return %part : vector<4x4xf32>
}
// -----
// The inputs wrap, and are signed.
// want: 4x4xi32=82608 136112 160944 -184912 78768 132272 218544 -188752 -93008 -154192 -186704 212912 -80464 -133456 -161872 184496
func.func @wmma_on_integers(%a: tensor<16x16xi8>) -> vector<4x4xi32> {
  %pad = ub.poison : i8
  %d = memref.alloc() : memref<16x16xi32>
  scf.forall (%lane) in (32) {
    %i = affine.apply affine_map<(lane) -> (lane mod 16)>(%lane)
    %k = affine.apply affine_map<(lane) -> (0)>(%lane)
    %x = vector.transfer_read %a[%i, %k], %pad : tensor<16x16xi8>, vector<16xi8>
    %y = arith.addi %x, %x : vector<16xi8>
    %c = arith.constant dense<0> : vector<8xi32>
    %r = amdgpu.wmma 16x16x16 %x * %y + %c : vector<16xi8>, vector<16xi8>, vector<8xi32>
    affine.for %e = 0 to 8 {
      %row = affine.apply affine_map<(lane, e) -> (e * 2 + lane floordiv 16)>(%lane, %e)
      %v = vector.extract %r[%e] : i32 from vector<8xi32>
      memref.store %v, %d[%row, %i] : memref<16x16xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %part = vector.load %d[%c6, %c1] : memref<16x16xi32>, vector<4x4xi32>
  return %part : vector<4x4xi32>
}
