// ReshapeChain: collapse_shape.*tensor<[2-9]x[2-9]x[a-z0-9]*> into.*expand_shape %collapsed.*into tensor<[2-9]x[2-9]x[2-9]x
func.func @main(%x: tensor<5x6x8xf16>, %y: tensor<5x2x4x6xf16>) -> (tensor<5x2x4x6xf16>, tensor<5x48xf16>) {
  %n = arith.negf %x : tensor<5x6x8xf16> loc("model.py":3:4)
  %c = tensor.collapse_shape %n [[0], [1, 2]] {note = "unused"} : tensor<5x6x8xf16> into tensor<5x48xf16>
  %e = tensor.expand_shape %c [[0], [1, 2, 3]] output_shape [5, 2, 4, 6] : tensor<5x48xf16> into tensor<5x2x4x6xf16>
  %s = arith.addf %e, %y : tensor<5x2x4x6xf16>
  return %s, %c : tensor<5x2x4x6xf16>, tensor<5x48xf16>
}
// becomes
func.func @main(%arg0: tensor<2x4xf32>) -> tensor<2x2x2xf32> {
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  %expanded = tensor.expand_shape %collapsed [[0, 1, 2]] output_shape [2, 2, 2] : tensor<8xf32> into tensor<2x2x2xf32>
  return %expanded : tensor<2x2x2xf32>
}
// -----
// Convolution: strides = dense<2>.*-> tensor<[0-9]x[3-9]x
func.func @main(%x: tensor<2x15x13x4xf32>, %w: tensor<3x3x4x8xf32>) -> tensor<2x7x6x8xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<2x7x6x8xf32>
  %f = linalg.fill ins(%zero : f32) outs(%e : tensor<2x7x6x8xf32>) -> tensor<2x7x6x8xf32>
  %r = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>} ins(%x, %w : tensor<2x15x13x4xf32>, tensor<3x3x4x8xf32>) outs(%f : tensor<2x7x6x8xf32>) -> tensor<2x7x6x8xf32>
  return %r : tensor<2x7x6x8xf32>
}
// becomes
func.func @main(%arg0: tensor<1x5x1x1xf32>, %arg1: tensor<1x1x1x1xf32>, %arg2: tensor<1x3x1x1xf32>) -> tensor<1x3x1x1xf32> {
  %0 = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<1x5x1x1xf32>, tensor<1x1x1x1xf32>) outs(%arg2 : tensor<1x3x1x1xf32>) -> tensor<1x3x1x1xf32>
  return %0 : tensor<1x3x1x1xf32>
}
// -----
// PaddedPack: tensor.pad.*linalg.pack %padded.*inner_tiles = \[[2-9]
func.func @main(%x: tensor<9x?x4xi32>, %v: i32) -> tensor<?x3x2x4x2xi32> {
  %c1 = arith.constant 1 : index
  %p = tensor.pad %x low[1, 0, 0] high[2, 0, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %v : i32
  } : tensor<9x?x4xi32> to tensor<12x?x4xi32>
  %d = tensor.dim %x, %c1 : tensor<9x?x4xi32>
  %e = tensor.empty(%d) : tensor<?x3x2x4x2xi32>
  %r = linalg.pack %p outer_dims_perm = [1, 0, 2] inner_dims_pos = [0, 2] inner_tiles = [4, 2] into %e : tensor<12x?x4xi32> -> tensor<?x3x2x4x2xi32>
  return %r : tensor<?x3x2x4x2xi32>
}
// becomes
func.func @main(%arg0: tensor<2xi32>, %arg1: i32, %arg2: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %padded = tensor.pad %arg0 low[0] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg1 : i32
  } : tensor<2xi32> to tensor<2xi32>
  %pack = linalg.pack %padded inner_dims_pos = [0] inner_tiles = [2] into %arg2 : tensor<2xi32> -> tensor<1x2xi32>
  return %pack : tensor<1x2xi32>
}
// -----
// Views: subview.*\] \[2\] :.*memref.load %subview
func.func @main(%m: memref<8x20xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %v = memref.subview %m[2, 4] [4, 6] [1, 2] : memref<8x20xf32> to memref<4x6xf32, strided<[20, 2], offset: 44>>
  %w = memref.subview %v[1, 0] [1, 6] [1, 1] : memref<4x6xf32, strided<[20, 2], offset: 44>> to memref<6xf32, strided<[2], offset: 64>>
  %x = memref.subview %w[1] [2] [2] : memref<6xf32, strided<[2], offset: 64>> to memref<2xf32, strided<[4], offset: 66>>
  %a = memref.load %x[%c1] : memref<2xf32, strided<[4], offset: 66>>
  %b = memref.load %v[%c3, %c3] : memref<4x6xf32, strided<[20, 2], offset: 44>>
  %s = arith.addf %a, %b : f32
  return %s : f32
}
// becomes
func.func @main(%arg0: memref<1xf32>, %arg1: index) -> f32 {
  %subview = memref.subview %arg0[0] [1] [2] : memref<1xf32> to memref<1xf32, strided<[2]>>
  %0 = memref.load %subview[%arg1] : memref<1xf32, strided<[2]>>
  return %0 : f32
}
// -----
// GenericBodyAndMaps: linalg.generic.*"reduction".*arith.muli
func.func private @helper(%a: i64) -> i64 {
  %0 = arith.muli %a, %a : i64
  return %0 : i64
}
func.func @main(%x: tensor<6x9x4xi64>, %y: tensor<4xi64>, %o: tensor<4x6xi64>) -> tensor<4x6xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k * 2, j)>, affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (j, i)>, affine_map<(i, j, k) -> (j, i)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%x, %y, %o : tensor<6x9x4xi64>, tensor<4xi64>, tensor<4x6xi64>) outs(%o : tensor<4x6xi64>) {
  ^bb0(%a: i64, %b: i64, %c: i64, %out: i64):
    %0 = arith.muli %a, %b : i64
    %1 = func.call @helper(%0) : (i64) -> i64
    %2 = arith.addi %1, %out : i64
    linalg.yield %2 : i64
  } -> tensor<4x6xi64>
  return %r : tensor<4x6xi64>
}
// becomes
#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<1xi32>) outs(%arg1 : tensor<i32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.muli %in, %in : i32
    linalg.yield %1 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
// -----
// LoopsAndVectors: scf.for.*vector.transfer_read.*vector<4x
func.func @main(%t: tensor<16x12xf32>, %flag: i1, %init: vector<4x3xf32>) -> (vector<4x3xf32>, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f32
  %r:2 = scf.for %i = %c0 to %c8 step %c2 iter_args(%sum = %init, %n = %c0) -> (vector<4x3xf32>, index) {
    %v = scf.if %flag -> vector<4x3xf32> {
      %read = vector.transfer_read %t[%i, %c2], %pad {in_bounds = [true, true]} : tensor<16x12xf32>, vector<4x3xf32>
      scf.yield %read : vector<4x3xf32>
    } else {
      scf.yield %sum : vector<4x3xf32>
    }
    %next = arith.addf %sum, %v : vector<4x3xf32>
    %m = arith.addi %n, %i : index
    scf.yield %next, %m : vector<4x3xf32>, index
  }
  return %r#0, %r#1 : vector<4x3xf32>, index
}
// becomes
func.func @main(%arg0: tensor<4xf32>, %arg1: vector<4xf32>, %arg2: index, %arg3: index, %arg4: index, %arg5: f32) -> vector<4xf32> {
  %0 = scf.for %arg6 = %arg2 to %arg4 step %arg3 iter_args(%arg7 = %arg1) -> (vector<4xf32>) {
    %1 = vector.transfer_read %arg0[%arg6], %arg5 {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
    scf.yield %1 : vector<4xf32>
  }
  return %0 : vector<4xf32>
}
// -----
// AffineMap: floordiv
func.func @main(%a: index, %b: index, %m: memref<64xi32>) -> index {
  %0 = affine.apply affine_map<(d0)[s0] -> ((d0 * 5 + 7) floordiv 12 + s0 mod 9)>(%a)[%b]
  affine.for %i = 2 to 30 {
    %1 = affine.load %m[%i * 2] : memref<64xi32>
    affine.store %1, %m[%i] : memref<64xi32>
  }
  return %0 : index
}
// becomes
#map = affine_map<(d0) -> (d0 floordiv 2)>
func.func @main(%arg0: index) -> index {
  %0 = affine.apply #map(%arg0)
  return %0 : index
}
// -----
// UnknownDialect: "my.bad"\(%[a-z0-9]*\).*tensor<[0-9]
"my.func"() <{function_type = (tensor<16x32xf16>, i32) -> tensor<16x32xf16>, sym_name = "f", visibility = "public"}> ({
^bb0(%x: tensor<16x32xf16>, %n: i32):
  %0 = "my.scale"(%x, %n) : (tensor<16x32xf16>, i32) -> tensor<16x32xf16>
  %1 = "my.bad"(%0) {kind = #my.kind<fast>} : (tensor<16x32xf16>) -> !my.buffer<16x32xf16>
  %2 = "my.load"(%1) : (!my.buffer<16x32xf16>) -> tensor<16x32xf16>
  "my.return"(%2) : (tensor<16x32xf16>) -> ()
}) : () -> ()
// becomes
"my.func"() <{function_type = (tensor<1xf32>) -> !my.buffer<1x1xf32>, sym_name = "f"}> ({
^bb0(%arg0: tensor<1xf32>):
  %0 = "my.bad"(%arg0) : (tensor<1xf32>) -> !my.buffer<1x1xf32>
  "my.return"(%0) : (!my.buffer<1x1xf32>) -> ()
}) : () -> ()
// -----
// ScheduleStartsLate: (scf.for|linalg.copy ins.*tile_using_for).*transform.loop.unroll
module {
  func.func @main(%x: tensor<8xf32>, %o: tensor<8xf32>) -> tensor<8xf32> {
    %r = linalg.copy ins(%x : tensor<8xf32>) outs(%o : tensor<8xf32>) -> tensor<8xf32>
    return %r : tensor<8xf32>
  }
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
      %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
      %tiled, %loop = transform.structured.tile_using_for %copy tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      transform.loop.unroll %loop {factor = 4} : !transform.any_op
      transform.yield
    }
  }
}
// becomes
func.func @main(%arg0: tensor<f32>, %arg1: index, %arg2: index, %arg3: index) -> tensor<f32> {
  %0 = scf.for %arg4 = %arg1 to %arg2 step %arg3 iter_args(%arg5 = %arg0) -> (tensor<f32>) {
    scf.yield %arg5 : tensor<f32>
  }
  return %0 : tensor<f32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {handle0} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %0 {factor = 1 : i64} : !transform.any_op
    transform.yield
  }
}
