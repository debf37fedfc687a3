// IREE's ops, in the form that readIreeDump gives them.
// inputs: 3; 3x2xi32=1 2 3 4 5 6
// want: 2x3xi32=1 2 3 4 5 6; 3
func.func @import_reshape_export(%n: index, %view: tensor<?x2xi32>) -> (tensor<2x?xi32>, index) {
  %dim = "hal.buffer_view.dim"(%view) {index = 0 : index} : (tensor<?x2xi32>) -> index
  %0 = "hal.tensor.import"(%view, %dim) {operandSegmentSizes = array<i32: 1, 1, 0>} : (tensor<?x2xi32>, index) -> tensor<?x2xi32>
  %1 = "flow.tensor.reshape"(%0, %dim, %n) <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (tensor<?x2xi32>, index, index) -> tensor<2x?xi32>
  %2 = "hal.tensor.export"(%1, %n) : (tensor<2x?xi32>, index) -> tensor<2x?xi32>
  return %2, %dim : tensor<2x?xi32>, index
}
// -----
// inputs: 2; 2xi32=7 8
// want: 2xi32=7 8; 2
func.func @ops_that_change_nothing(%n: index, %x: tensor<?xi32>) -> (tensor<?xi32>, index) {
  %0 = "flow.tensor.tie_shape"(%x, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  %1 = "flow.tensor.clone"(%0, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  %2 = "flow.tensor.transfer"(%1, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  %3 = "flow.tensor.barrier"(%2, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  %4 = "iree_tensor_ext.compute_barrier.start"(%3, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  %5 = "iree_tensor_ext.compute_barrier.end"(%4, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  %6:2 = "util.optimization_barrier"(%5, %n) : (tensor<?xi32>, index) -> (tensor<?xi32>, index)
  %7 = "util.numeric.optional_narrow"(%6#0) : (tensor<?xi32>) -> tensor<?xi32>
  %8 = "iree_tensor_ext.dispatch.workload.ordinal"(%6#1) : (index) -> index
  "flow.tensor.trace"(%7, %n) : (tensor<?xi32>, index) -> ()
  return %7, %8 : tensor<?xi32>, index
}
// -----
// inputs: 3; 2xi32=7 8
// undefined-input: a tensor with the sizes [2] is said to have [3]
func.func @wrong_stated_size(%n: index, %x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = "flow.tensor.tie_shape"(%x, %n) : (tensor<?xi32>, index) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
// -----
// want: 2xi32=1 2
func.func @encodings(%x: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "iree_encoding.set_encoding"(%x) : (tensor<2xi32>) -> tensor<2xi32, #iree_encoding.a>
  %1 = "flow.tensor.encode"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (tensor<2xi32, #iree_encoding.a>) -> tensor<2xi32, #iree_encoding.b>
  %2 = "iree_encoding.unset_encoding"(%1) : (tensor<2xi32, #iree_encoding.b>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}
// -----
// unsupported: does not know the type
func.func @another_encoding(%x: tensor<2xi32, #other.sparse>) {
  return
}
// -----
// inputs: 2; 9
// want: 2xi32=9 9; 2xi32=uninitialised uninitialised; 2xi32=4 9; 5; 3
func.func @new_tensors(%n: index, %k: i32) -> (tensor<?xi32>, tensor<?xi32>, tensor<2xi32>, i32, i32) {
  %one = arith.constant 1 : index
  %0 = "flow.tensor.splat"(%k, %n) : (i32, index) -> tensor<?xi32>
  %1 = "flow.tensor.empty"(%n) : (index) -> tensor<?xi32>
  %2 = "flow.tensor.constant"() <{value = dense<[4, 5]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %3 = "flow.tensor.store"(%k, %2, %one) <{operandSegmentSizes = array<i32: 1, 1, 0, 1>}> : (i32, tensor<2xi32>, index) -> tensor<2xi32>
  %4 = "flow.tensor.load"(%2, %one) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (tensor<2xi32>, index) -> i32
  %5 = "util.unfoldable_constant"() <{value = 3 : i32}> : () -> i32
  return %0, %1, %3, %4, %5 : tensor<?xi32>, tensor<?xi32>, tensor<2xi32>, i32, i32
}
// -----
// inputs: 2xi16=258 -1
// want: 4xi8=2 1 -1 -1
func.func @bitcast(%x: tensor<2xi16>) -> tensor<4xi8> {
  %0 = "flow.tensor.bitcast"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (tensor<2xi16>) -> tensor<4xi8>
  return %0 : tensor<4xi8>
}
// -----
// A strided slice would be 2 3 5 6.
// inputs: 0; 1; 2
// want: 2x2xi32=2 3 4 5; 2x3xi32=2 3 4 5 5 6
func.func @slice_and_update_copy_one_run(%c0: index, %c1: index, %c2: index, %x: tensor<2x3xi32>) -> (tensor<2x2xi32>, tensor<2x3xi32>) {
  %0 = "flow.tensor.slice"(%x, %c0, %c1, %c2, %c2) <{operandSegmentSizes = array<i32: 1, 0, 2, 2, 0>}> : (tensor<2x3xi32>, index, index, index, index) -> tensor<2x2xi32>
  %1 = "flow.tensor.update"(%x, %c0, %c0, %0) <{operandSegmentSizes = array<i32: 1, 0, 2, 1, 0>}> : (tensor<2x3xi32>, index, index, tensor<2x2xi32>) -> tensor<2x3xi32>
  return %0, %1 : tensor<2x2xi32>, tensor<2x3xi32>
}
// -----
// inputs: 3
// undefined-input: out of bounds
func.func @update_past_the_end(%at: index, %x: tensor<4xi32>, %y: tensor<2xi32>) -> tensor<4xi32> {
  %0 = "flow.tensor.update"(%x, %at, %y) <{operandSegmentSizes = array<i32: 1, 0, 1, 1, 0>}> : (tensor<4xi32>, index, tensor<2xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
// -----
// inputs: 2; 2xi32=3 4
// want: 2xi32=9 16
func.func @dispatch_region(%n: index, %x: tensor<?xi32>) -> tensor<?xi32> {
  %0 = "flow.dispatch.region"(%n) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    %1 = arith.muli %x, %x : tensor<?xi32>
    "flow.return"(%1) : (tensor<?xi32>) -> ()
  }, {}) : (index) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
// -----
// The second result is tied to %y, which keeps its own value.
// inputs: 3
// want: 3xi32=2 uninitialised 4; 3xi32=1 2 4; 3xi32=1 2 3
func.func @workgroups(%n: index, %x: tensor<2x2xi32>, %y: tensor<3xi32>) -> (tensor<?xi32>, tensor<3xi32>, tensor<3xi32>) {
  %0:2 = "flow.dispatch.workgroups"(%n, %x, %y, %n, %n) <{operandSegmentSizes = array<i32: 1, 3, 0, 1>, tied_operands = [-1 : index, 1 : index]}> ({
  ^bb0(%in: memref<2x2xi32>, %both: memref<3xi32>, %size: index, %out: memref<?xi32>):
    %tied = "flow.dispatch.tie_shape"(%out, %size) : (memref<?xi32>, index) -> memref<?xi32>
    %column = "iree_tensor_ext.dispatch.tensor.load"(%in) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, static_offsets = array<i64: 0, 1>, static_sizes = array<i64: 2, 1>, static_strides = array<i64: 1, 1>}> : (memref<2x2xi32>) -> tensor<2xi32>
    "iree_tensor_ext.dispatch.tensor.store"(%column, %tied, %size) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 2>, static_strides = array<i64: 2>}> : (tensor<2xi32>, memref<?xi32>, index) -> ()
    "flow.dispatch.tensor.store"(%column, %both) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64: 1>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<2xi32>, memref<3xi32>) -> ()
    "flow.return"() : () -> ()
  }, {}) : (index, tensor<2x2xi32>, tensor<3xi32>, index, index) -> (tensor<?xi32>, tensor<3xi32>)
  return %0#0, %0#1, %y : tensor<?xi32>, tensor<3xi32>, tensor<3xi32>
}
// -----
// undefined-input: may only read
func.func @store_to_an_input(%x: tensor<i32>) {
  "flow.dispatch.workgroups"(%x) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>}> ({
  ^bb0(%in: memref<i32>):
    %0 = arith.constant dense<5> : tensor<i32>
    "iree_tensor_ext.dispatch.tensor.store"(%0, %in) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0>, static_offsets = array<i64>, static_sizes = array<i64>, static_strides = array<i64>}> : (tensor<i32>, memref<i32>) -> ()
    "flow.return"() : () -> ()
  }, {}) : (tensor<i32>) -> ()
  return
}
// -----
// want: 2xi32=9 16; 0; 1xi8=uninitialised
func.func @globals() -> (tensor<2xi32>, i32, tensor<1xi8>) {
  %0 = "util.global.load"() <{global = @square}> : () -> tensor<2xi32>
  %1 = "util.global.load"() <{global = @count}> : () -> i32
  %2 = "util.global.load"() <{global = @scratch}> : () -> tensor<1xi8>
  return %0, %1, %2 : tensor<2xi32>, i32, tensor<1xi8>
}
"util.global"() <{sym_name = "weights", sym_visibility = "private", type = tensor<2xi32>, initial_value = dense_resource<weights> : tensor<2xi32>}> : () -> ()
"util.global"() <{sym_name = "square", sym_visibility = "private", type = tensor<2xi32>}> : () -> ()
"util.global"() <{sym_name = "count", sym_visibility = "private", type = i32}> : () -> ()
"util.global"() <{sym_name = "scratch", sym_visibility = "private", type = tensor<1xi8>, initial_value = #util.uninitialized : tensor<1xi8>}> : () -> ()
"util.initializer"() ({
  %0 = "util.global.load"() <{global = @weights}> : () -> tensor<2xi32>
  %1 = arith.muli %0, %0 : tensor<2xi32>
  "util.global.store"(%1) <{global = @square}> : (tensor<2xi32>) -> ()
  "util.return"() : () -> ()
}) : () -> ()
{-# dialect_resources: { builtin: { weights: "0x040000000300000004000000" } } #-}
// -----
// inputs: 12
// want: 12
func.func @one_assumption_holds(%n: index) -> index {
  %0 = "util.assume.int"(%n) <{assumptions = [[#util.int.assumption<umax = 5>, #util.int.assumption<umin = 8, udiv = 4>]]}> : (index) -> index
  return %0 : index
}
// -----
// inputs: 10
// undefined-input: the value 10 breaks its assumption
func.func @no_assumption_holds(%n: index) -> index {
  %0 = "util.assume.int"(%n) <{assumptions = [[#util.int.assumption<umax = 5>, #util.int.assumption<umin = 8, udiv = 4>]]}> : (index) -> index
  return %0 : index
}
// -----
// undefined-input: races
func.func @local_barrier_does_not_order_a_binding(%m: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 3 : index
  %reader = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %seven = arith.constant 7 : i32
  %binding = "hal.interface.binding.subspan"(%m, %c0) {start = 0 : index} : (memref<2xi32>, index) -> memref<2xi32>
  gpu.launch blocks(%x, %y, %z) in (%a = %c1, %b = %c1, %c = %c1) threads(%t, %u, %v) in (%d = %threads, %e = %c1, %f = %c1) {
    %writes = arith.cmpi ule, %t, %c1 : index
    scf.if %writes {
      memref.store %seven, %binding[%c0] : memref<2xi32>
    }
    gpu.barrier {shapefuzz.local}
    %reads = arith.cmpi eq, %t, %reader : index
    scf.if %reads {
      %old = memref.load %binding[%c0] : memref<2xi32>
      memref.store %nine, %binding[%c0] : memref<2xi32>
      memref.store %old, %binding[%c1] : memref<2xi32>
    }
    gpu.terminator
  }
  return
}
// -----
// inputs: 4xi32=1 2 3 4
// want: 4xi32=1 2 4 3; 4xi32=1 2 3 4
func.func @direct_load_is_not_swizzled(%from: memref<4xi32>) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc() : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c4, %sy = %c1, %sz = %c1) workgroup(%lds : memref<4xi32, #gpu.address_space<workgroup>>) {
    %hint = "iree_codegen.swizzle_hint"(%lds) {swizzle = #iree_codegen.xor_shuffle<2, 1>} : (memref<4xi32, #gpu.address_space<workgroup>>) -> memref<4xi32, #gpu.address_space<workgroup>>
    amdgpu.gather_to_lds %from[%x], %hint[%c0] : i32, memref<4xi32>, memref<4xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %value = memref.load %hint[%x] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %value, %out[%x] : memref<4xi32>
    gpu.terminator
  }
  return %out : memref<4xi32>
}
// -----
// inputs: 3x2xi32=1 2 3 4 5 6; 2xi32=2 0
// want: 2x3xi32=5 6 0 1 2 0
func.func @gather_dma_pads_with_zeros(%from: tensor<3x2xi32>, %rows: tensor<2xi32>) -> tensor<2x3xi32> {
  %lane = arith.constant 0 : index
  %empty = tensor.empty() : tensor<2x3xi32>
  %0 = "iree_gpu.coalesced_gather_dma"(%from, %rows, %empty, %lane) {in_bounds = [true, false]} : (tensor<3x2xi32>, tensor<2xi32>, tensor<2x3xi32>, index) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}
// -----
// inputs: 2x3xi32=1 2 3 4 5 6; 3; 2
// undefined-input: differ
func.func @unset_encoding_is_no_reshape(%x: tensor<?x?xi32>, %rows: index, %columns: index) -> tensor<?x?xi32> {
  %0 = "iree_encoding.unset_encoding"(%x, %rows, %columns) : (tensor<?x?xi32>, index, index) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
