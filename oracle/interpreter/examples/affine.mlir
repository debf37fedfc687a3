// inputs: -7
// want: -3; -2; 2; -7
func.func @expressions(%x: index) -> (index, index, index, index) {
  %0 = affine.apply affine_map<(d) -> (d floordiv 3)>(%x)
  %1 = affine.apply affine_map<(d) -> (d ceildiv 3)>(%x)
  %2 = affine.apply affine_map<()[s] -> (s mod 3)>()[%x]
  %3 = affine.min affine_map<(d)[s] -> (4, d, s * s)>(%x)[%x]
  return %0, %1, %2, %3 : index, index, index, index
}
// -----
// inputs: 4611686018427387904
// undefined-input: an affine expression overflows
func.func @overflow(%x: index) -> index {
  %0 = affine.apply affine_map<(d) -> (d * 6)>(%x)
  return %0 : index
}
// -----
// inputs: 512409557603043101; -1048576
// undefined-input: the index overflows
func.func @only_a_term_overflows(%x: index, %y: index) -> index {
  %0 = affine.linearize_index [%x, %y, %y] by (3, 6) : index
  return %0 : index
}
// -----
// inputs: 47; 5
// want: 3; 0; 2; poison; 47; poison
func.func @linearization(%x: index, %n: index) -> (index, index, index, index, index, index) {
  %0:3 = affine.delinearize_index %x into (3, %n) : index, index, index
  %1:2 = affine.delinearize_index %x into (3, %n) : index, index
  %2 = affine.linearize_index disjoint [%0#0, %0#1, %0#2] by (3, %n) : index
  %3 = affine.linearize_index disjoint [%0#0, %x] by (%n) : index
  return %0#0, %0#1, %0#2, %1#0, %2, %3 : index, index, index, index, index, index
}
// -----
// inputs: 0
// undefined-input: the basis element 0 is not positive
func.func @bad_basis_under_poison(%n: index) -> index {
  %x = ub.poison : index
  %0:2 = affine.delinearize_index %x into (9, %n) : index, index
  return %n : index
}
// -----
// inputs: -1
// want: -1; poison; 5
func.func @negative_index(%x: index) -> (index, index, index) {
  %0:2 = affine.delinearize_index %x into (6) : index, index
  %1:2 = affine.delinearize_index %x into (1, 6) : index, index
  return %0#0, %1#0, %1#1 : index, index, index
}
// -----
// want: 9; 11; 5xi32=1 2 3 1 5
func.func @loops(%m: memref<5xi32>) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to 5 step 2 iter_args(%s = %zero) -> i32 {
    %v = affine.load %m[%i] : memref<5xi32>
    affine.if affine_set<(d) : (d == 0)>(%i) {
      affine.store %v, %m[%i + 3] : memref<5xi32>
    }
    %t = arith.addi %s, %v : i32
    affine.yield %t : i32
  }
  %rest = affine.parallel (%i) = (max(0, 1)) to (min(5, 9)) reduce ("addi") -> i32 {
    %v = affine.load %m[%i] : memref<5xi32>
    affine.yield %v : i32
  }
  return %sum, %rest : i32, i32
}
