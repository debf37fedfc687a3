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
