// The mask is in the source's order of dimensions.
// inputs: 0; -1; 2x3xi1=1 0 1 1 1 1
// want: 3x2xi32=1 3 -1 4 -1 -1
func.func @transposed_read(%i: index, %pad: i32, %mask: vector<2x3xi1>, %x: tensor<2x2xi32>) -> vector<3x2xi32> {
  %0 = vector.transfer_read %x[%i, %i], %pad, %mask {permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<2x2xi32>, vector<3x2xi32>
  return %0 : vector<3x2xi32>
}
// -----
// inputs: 1; 2
// want: 3xi32=1 1 2
func.func @masked_lanes_touch_nothing(%i: index, %n: index, %x: tensor<3xi32>, %v: vector<4xi32>) -> tensor<3xi32> {
  %mask = vector.create_mask %n : vector<4xi1>
  %0 = vector.mask %mask { vector.transfer_write %v, %x[%i] {in_bounds = [true]} : vector<4xi32>, tensor<3xi32> } : vector<4xi1> -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
// -----
// undefined-input: the index [3] is out of bounds
func.func @in_bounds_is_a_promise(%i: index, %pad: i32, %x: tensor<3xi32>) -> vector<3xi32> {
  %0 = vector.transfer_read %x[%i], %pad {in_bounds = [true]} : tensor<3xi32>, vector<3xi32>
  return %0 : vector<3xi32>
}
// -----
// inputs: 1; 3xi1=1 0 1; 3xi32=2 99 -1; 3xi32=0
// want: 3xi32=4 0 1; 3xi32=2 0 4; 3xi32=2 0 3; 3xi32=3 4 poison; 4xi32=1 4 1 4
func.func @gather_and_loads(%i: index, %mask: vector<3xi1>, %at: vector<3xi32>, %pass: vector<3xi32>, %m: memref<4xi32>) -> (vector<3xi32>, vector<3xi32>, vector<3xi32>, vector<3xi32>) {
  %two = arith.constant 2 : index
  %0 = vector.gather %m[%i][%at], %mask, %pass : memref<4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  %1 = vector.maskedload %m[%i], %mask, %pass : memref<4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  %2 = vector.expandload %m[%i], %mask, %pass : memref<4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  %3 = vector.load %m[%two] : memref<4xi32>, vector<3xi32>
  vector.compressstore %m[%i], %mask, %0 : memref<4xi32>, vector<3xi1>, vector<3xi32>
  return %0, %1, %2, %3 : vector<3xi32>, vector<3xi32>, vector<3xi32>, vector<3xi32>
}
// -----
// want: 2xi32=6 16; 2x2xi32=1 2 2 4; 2; 2x3xi32=1 3 6 4 9 15; 2x3xi32=1 2 4 2 6 11
func.func @reductions(%a: vector<2x3xi32>, %b: vector<3xi32>, %c: vector<2xi32>) -> (vector<2xi32>, vector<2x2xi32>, i32, vector<2x3xi32>, vector<2x3xi32>) {
  %mask = vector.constant_mask [2, 2] : vector<2x3xi1>
  %0 = vector.mask %mask { vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
      %a, %b, %c : vector<2x3xi32>, vector<3xi32> into vector<2xi32> } : vector<2x3xi1> -> vector<2xi32>
  %1 = vector.outerproduct %c, %c : vector<2xi32>, vector<2xi32>
  %2 = vector.reduction <maxsi>, %c : vector<2xi32> into i32
  %3:2 = vector.scan <add>, %a, %c {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  %4:2 = vector.scan <add>, %a, %c {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  return %0, %1, %2, %3#0, %4#0 : vector<2xi32>, vector<2x2xi32>, i32, vector<2x3xi32>, vector<2x3xi32>
}
// -----
// want: 3x2xi8=1 4 2 5 3 6; 2x3xi8=1 2 3 4 1 2; 3xi8=6 poison 1; 4xi8=1 1 2 2; 1xi16=513; 2xi8=1 2; poison
func.func @shapes(%a: vector<2x3xi8>, %b: vector<2xi8>) -> (vector<3x2xi8>, vector<2x3xi8>, vector<3xi8>, vector<4xi8>, vector<1xi16>, vector<2xi8>, i8) {
  %0 = vector.transpose %a, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %1 = vector.insert_strided_slice %b, %a {offsets = [1, 1], strides = [1]} : vector<2xi8> into vector<2x3xi8>
  %row = vector.extract %a[1] : vector<3xi8> from vector<2x3xi8>
  %2 = vector.shuffle %row, %b [2, -1, 3] : vector<3xi8>, vector<2xi8>
  %3 = vector.interleave %b, %b : vector<2xi8> -> vector<4xi8>
  %4 = vector.bitcast %b : vector<2xi8> to vector<1xi16>
  %5 = vector.bitcast %4 : vector<1xi16> to vector<2xi8>
  %two = arith.constant 2 : index
  %6 = vector.extract %b[%two] : i8 from vector<2xi8>
  return %0, %1, %2, %3, %4, %5, %6 : vector<3x2xi8>, vector<2x3xi8>, vector<3xi8>, vector<4xi8>, vector<1xi16>, vector<2xi8>, i8
}
// -----
// inputs: 0; 2x2xi1=1 0 1 1; 2x2xi32=9
// want: 2x2xi32=1 3 9 4
func.func @passthru(%i: index, %mask: vector<2x2xi1>, %pass: vector<2x2xi32>, %pad: i32, %x: tensor<2x2xi32>) -> vector<2x2xi32> {
  %0 = vector.mask %mask, %pass { vector.transfer_read %x[%i, %i], %pad {permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<2x2xi32>, vector<2x2xi32> } : vector<2x2xi1> -> vector<2x2xi32>
  return %0 : vector<2x2xi32>
}
// -----
// inputs: 4xi32=1 2 3 4; 4xi1=1 1 0 0; 4xi1=1 0 1 0
// want: 4xi32=1 9 9 9
func.func @transfer_with_two_masks(%x: tensor<4xi32>, %own: vector<4xi1>, %outer: vector<4xi1>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 9 : i32
  %0 = vector.mask %outer { vector.transfer_read %x[%c0], %pad, %own : tensor<4xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %0 : vector<4xi32>
}
// -----
// inputs: 2xindex=2 1
// undefined-input: the address is not aligned to 8 bytes
func.func @gather_of_odd_element(%at: vector<2xindex>, %m: memref<4xi32>, %other: vector<2xi32>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %on = arith.constant dense<true> : vector<2xi1>
  %0 = vector.gather %m[%c0] [%at], %on, %other {alignment = 8 : i64} : memref<4xi32>, vector<2xindex>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %0 : vector<2xi32>
}
// -----
// inputs: 4xi32=1 2 3 4; 2x1xi32=0
// undefined-input: the inserted vector has other sizes than its place
func.func @insert_of_longer_row(%row: vector<4xi32>, %into: vector<2x1xi32>) -> vector<2x1xi32> {
  %0 = vector.insert %row, %into [1] : vector<4xi32> into vector<2x1xi32>
  return %0 : vector<2x1xi32>
}
