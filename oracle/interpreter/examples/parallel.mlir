// want: 5xi32=1 2 1 2 5
func.func @forall(%x: tensor<2xi32>, %init: tensor<5xi32>) -> tensor<5xi32> {
  %r = scf.forall (%i) = (0) to (3) step (2) shared_outs(%o = %init) -> tensor<5xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %o[%i] [2] [1] : tensor<2xi32> into tensor<5xi32>
    }
  }
  return %r : tensor<5xi32>
}
// -----
// undefined-input: the write of element 1 races with a write
func.func @inserts_overlap(%x: tensor<2xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %r = scf.forall (%i) in (2) shared_outs(%o = %init) -> tensor<3xi32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %o[%i] [2] [1] : tensor<2xi32> into tensor<3xi32>
    }
  }
  return %r : tensor<3xi32>
}
// -----
// inputs: 7
// want: 7; 2xi32=7 7
func.func @same_value_is_no_race(%v: i32, %shared: memref<i32>, %out: memref<2xi32>) {
  scf.forall (%i) in (2) {
    memref.store %v, %shared[] : memref<i32>
    %x = memref.load %shared[] : memref<i32>
    memref.store %x, %out[%i] : memref<2xi32>
  }
  return
}
// -----
// undefined-input: the write of element 1 races with a read
func.func @read_then_write(%m: memref<3xi32>) {
  scf.forall (%i) in (2) {
    scf.forall (%j) in (1) {
      %v = affine.apply affine_map<(d) -> (d + 1)>(%i)
      %x = memref.load %m[%v] : memref<3xi32>
      memref.store %x, %m[%i] : memref<3xi32>
    }
  }
  return
}
// -----
// inputs: 0; 4; 1
// want: 6; 7
func.func @reductions(%lo: index, %hi: index, %by: index, %total: memref<i64>) -> index {
  %r = scf.parallel (%i) = (%lo) to (%hi) step (%by) init (%lo) -> index {
    %v = arith.index_cast %i : index to i64
    %old = memref.atomic_rmw addi %v, %total[] : (i64, memref<i64>) -> i64
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %s = arith.addi %a, %b : index
      scf.reduce.return %s : index
    }
  }
  return %r : index
}
