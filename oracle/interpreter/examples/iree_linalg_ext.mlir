// inputs: 2xi32=2 0
// want: 2x2xi32=5 6 1 2
func.func @gather(%rows: tensor<2xi32>, %x: tensor<3x2xi32>, %out: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = "iree_linalg_ext.gather"(%x, %rows, %out) <{dimension_map = array<i64: 0>}> : (tensor<3x2xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
// -----
// inputs: 1xi32=3
// undefined-input: out of bounds
func.func @gather_out_of_bounds(%at: tensor<1xi32>, %x: tensor<3xi32>, %out: tensor<1xi32>) -> tensor<1xi32> {
  %0 = "iree_linalg_ext.gather"(%x, %at, %out) <{dimension_map = array<i64: 0>}> : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
// -----
// inputs: 3x2xi32=1 0 1 0 0 1; 3xi32=10 20 30; 3xi1=0 1 0
// want: 2x2xi32=1 32 33 4; 2x2xi32=1 20 3 4
func.func @scatter(%at: tensor<3x2xi32>, %updates: tensor<3xi32>, %mask: tensor<3xi1>, %x: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %0 = "iree_linalg_ext.scatter"(%updates, %at, %x) <{dimension_map = array<i64: 1, 0>, unique_indices = false}> ({
  ^bb0(%new: i32, %old: i32):
    %sum = arith.addi %new, %old : i32
    "iree_linalg_ext.yield"(%sum) : (i32) -> ()
  }) : (tensor<3xi32>, tensor<3x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = "iree_linalg_ext.scatter"(%updates, %at, %mask, %x) <{dimension_map = array<i64: 1, 0>, unique_indices = true}> ({
  ^bb0(%new: i32, %old: i32):
    "iree_linalg_ext.yield"(%new) : (i32) -> ()
  }) : (tensor<3xi32>, tensor<3x2xi32>, tensor<3xi1>, tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0, %1 : tensor<2x2xi32>, tensor<2x2xi32>
}
// -----
// want: 4xi32=1 1 3 2; 3xi32=2 4 -1
func.func @maps(%x: tensor<3xi32>, %y: tensor<4xi32>) -> (tensor<4xi32>, tensor<3xi32>) {
  %padding = arith.constant -1 : i32
  %four = arith.constant 4 : index
  %0 = "iree_linalg_ext.map_store"(%x, %y) ({
  ^bb0(%i: index):
    %to = affine.apply affine_map<(i) -> (2 * i + 1)>(%i)
    %inside = arith.cmpi slt, %to, %four : index
    "iree_linalg_ext.yield"(%to, %inside) : (index, i1) -> ()
  }) : (tensor<3xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = "iree_linalg_ext.map_load"(%y, %x) ({
  ^bb0(%i: index):
    %from = affine.apply affine_map<(i) -> (2 * i + 1)>(%i)
    "iree_linalg_ext.yield"(%from, %padding) : (index, i32) -> ()
  }) : (tensor<4xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0, %1 : tensor<4xi32>, tensor<3xi32>
}
// -----
// inputs: 2xi32=10 20
// want: 3x2xi32=1 2 4 6 9 12; 2xi32=9 12; 3x2xi32=10 20 11 22 14 26
func.func @scan(%first: tensor<2xi32>, %x: tensor<3x2xi32>) -> (tensor<3x2xi32>, tensor<2xi32>, tensor<3x2xi32>) {
  %0:2 = "iree_linalg_ext.scan"(%x, %x, %first) <{dimension = 0 : i64, inclusive = true}> ({
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    "iree_linalg_ext.yield"(%sum) : (i32) -> ()
  }) : (tensor<3x2xi32>, tensor<3x2xi32>, tensor<2xi32>) -> (tensor<3x2xi32>, tensor<2xi32>)
  %1:2 = "iree_linalg_ext.scan"(%x, %x, %first) <{dimension = 0 : i64, inclusive = false}> ({
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    "iree_linalg_ext.yield"(%sum) : (i32) -> ()
  }) : (tensor<3x2xi32>, tensor<3x2xi32>, tensor<2xi32>) -> (tensor<3x2xi32>, tensor<2xi32>)
  return %0#0, %0#1, %1#0 : tensor<3x2xi32>, tensor<2xi32>, tensor<3x2xi32>
}
// -----
// inputs: 4xi32=7 -1 9 0
// want: 4xi32=-1 0 7 9; 4xi8=2 4 1 3
func.func @sort(%keys: tensor<4xi32>, %values: tensor<4xi8>) -> (tensor<4xi32>, tensor<4xi8>) {
  %0:2 = "iree_linalg_ext.sort"(%keys, %values) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 0, 2>}> ({
  ^bb0(%a: i32, %b: i32, %c: i8, %d: i8):
    %less = arith.cmpi slt, %a, %b : i32
    "iree_linalg_ext.yield"(%less) : (i1) -> ()
  }) : (tensor<4xi32>, tensor<4xi8>) -> (tensor<4xi32>, tensor<4xi8>)
  return %0#0, %0#1 : tensor<4xi32>, tensor<4xi8>
}
// -----
// inputs: 2x3xi32=4 8 8 7 2 1; 2xi32=0; 100
// want: 2xi32=8 7; 2xi32=101 100
func.func @arg_compare(%x: tensor<2x3xi32>, %init: tensor<2xi32>, %base: index) -> (tensor<2xi32>, tensor<2xi32>) {
  %0:2 = "iree_linalg_ext.arg_compare"(%x, %init, %init, %base) <{dimension = 1 : i64}> ({
  ^bb0(%a: i32, %b: i32):
    %greater = arith.cmpi sgt, %a, %b : i32
    "iree_linalg_ext.yield"(%greater) : (i1) -> ()
  }) : (tensor<2x3xi32>, tensor<2xi32>, tensor<2xi32>, index) -> (tensor<2xi32>, tensor<2xi32>)
  return %0#0, %0#1 : tensor<2xi32>, tensor<2xi32>
}
// -----
// inputs: 2x1xi32=1 1
// undefined-input: its indices are not unique
func.func @scatter_breaks_its_promise(%at: tensor<2x1xi32>, %updates: tensor<2xi32>, %x: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "iree_linalg_ext.scatter"(%updates, %at, %x) <{dimension_map = array<i64: 0>, unique_indices = true}> ({
  ^bb0(%new: i32, %old: i32):
    "iree_linalg_ext.yield"(%new) : (i32) -> ()
  }) : (tensor<2xi32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
// -----
// inputs: 6xi32=4 8 4 8 9 1; 4xi32=-100; 4xi32=-1
// want: 4xi32=9 8 8 4; 4xi32=4 1 3 0
func.func @topk_keeps_the_first_of_equals(%x: tensor<6xi32>, %low: tensor<4xi32>, %none: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0:2 = "iree_linalg_ext.topk"(%x, %low, %none) <{dimension = 0 : i64}> ({
  ^bb0(%new: i32, %old: i32):
    %better = arith.cmpi sgt, %new, %old : i32
    "iree_linalg_ext.yield"(%better) : (i1) -> ()
  }) : (tensor<6xi32>, tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  return %0#0, %0#1 : tensor<4xi32>, tensor<4xi32>
}
// -----
// inputs: 3xi32=5 1 3; 3xi32=0
// want: 3xi32=1 3 5
func.func @sort_of_an_input(%x: tensor<3xi32>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %0 = "iree_linalg_ext.sort"(%x, %init) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%a: i32, %b: i32):
    %less = arith.cmpi slt, %a, %b : i32
    "iree_linalg_ext.yield"(%less) : (i1) -> ()
  }) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
// -----
// inputs: 3x1xi32=0 1 2; 2xi32=5
// undefined-input: its operands have the sizes [2] and [3]
func.func @more_indices_than_updates(%at: tensor<?x1xi32>, %updates: tensor<?xi32>, %x: tensor<4xi32>) -> tensor<4xi32> {
  %0 = "iree_linalg_ext.scatter"(%updates, %at, %x) <{dimension_map = array<i64: 0>, unique_indices = true}> ({
  ^bb0(%new: i32, %old: i32):
    "iree_linalg_ext.yield"(%new) : (i32) -> ()
  }) : (tensor<?xi32>, tensor<?x1xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
// -----
// inputs: 2x3xi32=1; 3xi32=0
// undefined-input: its operands have the sizes [2] and [3]
func.func @more_results_than_rows(%x: tensor<?x3xi32>, %init: tensor<?xi32>) -> tensor<?xi32> {
  %0:2 = "iree_linalg_ext.arg_compare"(%x, %init, %init) <{dimension = 1 : i64}> ({
  ^bb0(%a: i32, %b: i32):
    %greater = arith.cmpi sgt, %a, %b : i32
    "iree_linalg_ext.yield"(%greater) : (i1) -> ()
  }) : (tensor<?x3xi32>, tensor<?xi32>, tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>)
  return %0#1 : tensor<?xi32>
}
// -----
// inputs: 3xi32=7 8 9; 3xi32=2 1 0; 3xi8=1 2 3; 3xi32=0
// want: 3xi32=9 0 7
func.func @mask_of_bytes(%x: tensor<3xi32>, %at: tensor<3xi32>, %mask: tensor<3xi8>, %init: tensor<3xi32>) -> tensor<3xi32> {
  %0 = "iree_linalg_ext.gather"(%x, %at, %mask, %init) <{dimension_map = array<i64: 0>}> : (tensor<3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}
