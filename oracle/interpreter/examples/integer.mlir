// inputs: 4xi8=7 -7 7 -7; 4xi8=2 2 -2 -2
// want: 4xi8=3 -3 -3 3; 4xi8=4 -3 -3 4; 4xi8=3 -4 -4 3; 4xi8=1 -1 1 -1; 4xi8=3 124 0 0; 4xi8=4 125 1 1
func.func @division(%a: vector<4xi8>, %b: vector<4xi8>) -> (vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>) {
  %0 = arith.divsi %a, %b : vector<4xi8>
  %1 = arith.ceildivsi %a, %b : vector<4xi8>
  %2 = arith.floordivsi %a, %b : vector<4xi8>
  %3 = arith.remsi %a, %b : vector<4xi8>
  %4 = arith.divui %a, %b : vector<4xi8>
  %5 = arith.ceildivui %a, %b : vector<4xi8>
  return %0, %1, %2, %3, %4, %5 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>
}
// -----
// inputs: 1; 0
// undefined-input: arith.remui at program:5:8: division by zero
func.func @by_zero(%a: i32, %b: i32) -> i32 {
  %0 = arith.remui %a, %b : i32
  return %0 : i32
}
// -----
// inputs: -9223372036854775808; -1
// undefined-input: signed division overflows
func.func @division_overflow(%a: index, %b: index) -> index {
  %0 = index.divs %a, %b
  return %0 : index
}
// -----
// inputs: 3xi8=100 -1 1; 3xi8=100 1 8
// want: 3xi8=-56 0 9; 3xi8=poison 0 9; 3xi8=-56 poison 9; 3xi8=poison -2 poison; 3xi8=1 -1 poison
func.func @poison_flags(%a: tensor<3xi8>, %b: tensor<3xi8>) -> (tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>) {
  %0 = arith.addi %a, %b : tensor<3xi8>
  %1 = arith.addi %a, %b overflow<nsw> : tensor<3xi8>
  %2 = arith.addi %a, %b overflow<nuw> : tensor<3xi8>
  %3 = arith.shli %a, %b : tensor<3xi8>
  %4 = arith.divsi %a, %b exact : tensor<3xi8>
  return %0, %1, %2, %3, %4 : tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>, tensor<3xi8>
}
// -----
// inputs: 2xi1=1 0
// want: 2xi32=1 poison; 2xi32=1 2
func.func @select_ignores_the_other(%c: vector<2xi1>, %a: vector<2xi32>, %t: i1) -> (vector<2xi32>, vector<2xi32>) {
  %p = ub.poison : vector<2xi32>
  %0 = arith.select %c, %a, %p : vector<2xi1>, vector<2xi32>
  %1 = arith.select %t, %a, %p : vector<2xi32>
  return %0, %1 : vector<2xi32>, vector<2xi32>
}
// -----
// inputs: -100; 3
// want: -44; -2; 1; 1; 0; -13; 19; 4; 2; -64
func.func @bits(%a: i8, %b: i8) -> (i8, i8, i8, i1, i1, i8, i8, i8, i8, i8) {
  %low, %high = arith.mulsi_extended %a, %b : i8
  %u:2 = arith.mului_extended %a, %b : i8
  %0 = arith.cmpi slt, %a, %b : i8
  %1 = arith.cmpi ule, %a, %b : i8
  %2 = arith.shrsi %a, %b : i8
  %3 = arith.shrui %a, %b : i8
  %4 = math.ctpop %a : i8
  %5 = math.cttz %a : i8
  %6 = math.ipowi %a, %b : i8
  return %low, %high, %u#1, %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i1, i1, i8, i8, i8, i8, i8
}
// -----
// inputs: 100000
// want: 34464; -31072; 1
func.func @index_casts(%x: index) -> (index, index, i1) {
  %short = arith.index_castui %x : index to i16
  %0 = index.castu %short : i16 to index
  %1 = arith.index_cast %short : i16 to index
  %2 = index.cmp ugt(%1, %0)
  return %0, %1, %2 : index, index, i1
}
// -----
// unsupported: does not know the type i128
func.func @wide(%x: i64) -> i64 {
  %0 = arith.extsi %x : i64 to i128
  return %x : i64
}
