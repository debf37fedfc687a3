// A sum is exact while the positive terms, and the negative ones, fit.
// inputs: 3x3xf16=2047 1 -2048 2048 -2048 1 0.5 0.25 1
// want: 3xf16=0 1~ 1.75
func.func @exact_in_every_order(%x: vector<3x3xf16>) -> vector<3xf16> {
  %zero = arith.constant dense<0.0> : vector<3xf16>
  %0 = vector.multi_reduction <add>, %x, %zero [1] : vector<3x3xf16> to vector<3xf16>
  return %0 : vector<3xf16>
}
// -----
// inputs: 2x3xf16=0 300 300 2 3 4
// want: 2xf16=? 24
func.func @product_may_overflow(%x: vector<2x3xf16>) -> vector<2xf16> {
  %one = arith.constant dense<1.0> : vector<2xf16>
  %0 = vector.multi_reduction <mul>, %x, %one [1] : vector<2x3xf16> to vector<2xf16>
  return %0 : vector<2xf16>
}
// -----
// inputs: 1; 3
// want: 0.33333334~; 1~; ?; 1; ?; 0
func.func @inexact_decides(%a: f32, %b: f32) -> (f32, f32, i1, i1, i32, i32) {
  %third = arith.divf %a, %b : f32
  %one = arith.mulf %third, %b : f32
  %near = arith.cmpf oeq, %one, %a : f32
  %far = arith.cmpf olt, %one, %b : f32
  %edge = arith.fptosi %one : f32 to i32
  %inside = arith.fptosi %third : f32 to i32
  return %third, %one, %near, %far, %edge, %inside : f32, f32, i1, i1, i32, i32
}
// -----
// inputs: nan; 2
// want: nan; 2; 0; 1; poison; poison
func.func @nan(%nan: f32, %x: f32) -> (f32, f32, i1, i1, i8, f32) {
  %0 = arith.maximumf %nan, %x : f32
  %1 = arith.maxnumf %nan, %x : f32
  %2 = arith.cmpf one, %nan, %x : f32
  %3 = arith.cmpf une, %nan, %x : f32
  %4 = arith.fptosi %nan : f32 to i8
  %5 = arith.addf %nan, %x fastmath<nnan> : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, i1, i1, i8, f32
}
// -----
// inputs: 3xi32=256 257 259
// want: 3xbf16=256 256~ 260~; 3xi16=17280 ? ?
func.func @conversion(%x: vector<3xi32>) -> (vector<3xbf16>, vector<3xi16>) {
  %0 = arith.sitofp %x : vector<3xi32> to vector<3xbf16>
  %1 = arith.bitcast %0 : vector<3xbf16> to vector<3xi16>
  return %0, %1 : vector<3xbf16>, vector<3xi16>
}
// -----
// inputs: 2.25; 2.5
// want: 1.5; 9.487736~; 3; 2; 7.59375~; 7.875
func.func @math(%x: f32, %y: f32) -> (f32, f32, f32, f32, f32, f32) {
  %0 = math.sqrt %x : f32
  %1 = math.exp %x : f32
  %2 = math.round %y : f32
  %3 = math.roundeven %y : f32
  %4 = math.powf %x, %y : f32
  %5 = math.fma %x, %y, %x : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, f32
}
// -----
// inputs: 4xf32=1.0625 448 1000 0.001953125
// want: 4xf32=1~ 448 ? 0.001953125
func.func @small_float_without_infinity(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = arith.truncf %x : tensor<4xf32> to tensor<4xf8E4M3FN>
  %1 = arith.extf %0 : tensor<4xf8E4M3FN> to tensor<4xf32>
  return %1 : tensor<4xf32>
}
// -----
// inputs: 4xi4=1 7 -1 -6; 4xf8E8M0FNU=1 0.5 4 1024
// want: 4xf32=0.5 3 -24 -1024
func.func @four_bit_floats_with_scales(%bits: tensor<4xi4>, %scale: tensor<4xf8E8M0FNU>) -> tensor<4xf32> {
  %0 = arith.bitcast %bits : tensor<4xi4> to tensor<4xf4E2M1FN>
  %1 = arith.scaling_extf %0, %scale : tensor<4xf4E2M1FN>, tensor<4xf8E8M0FNU> to tensor<4xf32>
  return %1 : tensor<4xf32>
}
// -----
// inputs: 3xf32=12 -4 12; 3xf32=4 8 3
// want: 3xf4E2M1FN=3 -0.5 ?
func.func @only_a_power_of_two_scales(%x: tensor<3xf32>, %scale: tensor<3xf32>) -> tensor<3xf4E2M1FN> {
  %0 = arith.scaling_truncf %x, %scale : tensor<3xf32>, tensor<3xf32> to tensor<3xf4E2M1FN>
  return %0 : tensor<3xf4E2M1FN>
}
