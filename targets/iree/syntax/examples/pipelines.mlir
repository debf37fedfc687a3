// Programs that IREE's front half gets right, and turns into many of its own ops.
func.func private @sm(%x: tensor<4x8xf32>) -> tensor<4x8xf32> attributes {noinline} {
  %e = tensor.empty() : tensor<4x8xf32>
  %r = linalg.softmax dimension(1) ins(%x : tensor<4x8xf32>) outs(%e : tensor<4x8xf32>) -> tensor<4x8xf32>
  return %r : tensor<4x8xf32>
}
func.func @main(%x: tensor<4x8xf32>, %s: f32, %n: i8) -> (tensor<4x8xf32>, tensor<2x3xf32>, f32, i8) {
  %r = call @sm(%x) : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %c = arith.constant dense<[[1.0,2.0],[3.0,4.0],[5.0,6.0]]> : tensor<3x2xf32>
  %e = tensor.empty() : tensor<2x3xf32>
  %t = linalg.transpose ins(%c : tensor<3x2xf32>) outs(%e : tensor<2x3xf32>) permutation = [1,0]
  %q = arith.mulf %t, %t : tensor<2x3xf32>
  %sl = tensor.extract_slice %x[1,1][2,3][1,1] : tensor<4x8xf32> to tensor<2x3xf32>
  %u = arith.addf %q, %sl : tensor<2x3xf32>
  %c1 = arith.constant 1 : index
  %v = tensor.insert %s into %u[%c1, %c1] : tensor<2x3xf32>
  %w = tensor.extract %x[%c1, %c1] : tensor<4x8xf32>
  %w2 = arith.addf %w, %s : f32
  %m = arith.addi %n, %n : i8
  return %r, %v, %w2, %m : tensor<4x8xf32>, tensor<2x3xf32>, f32, i8
}
// -----
func.func @main(%x: tensor<?x4xi32>, %p: tensor<i1>, %sel: tensor<3xi32>, %b: tensor<4xbf16>) -> (tensor<?x4xi32>, tensor<3x4xi32>, tensor<4xi16>, tensor<2xi32>, tensor<4xbf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = tensor.dim %x, %c0 : tensor<?x4xi32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x) -> tensor<?x4xi32> {
    %s = arith.addi %a, %x : tensor<?x4xi32>
    scf.yield %s : tensor<?x4xi32>
  }
  %c = tensor.extract %p[] : tensor<i1>
  %q = scf.if %c -> tensor<?x4xi32> {
    %s = arith.muli %r, %r : tensor<?x4xi32>
    scf.yield %s : tensor<?x4xi32>
  } else {
    scf.yield %r : tensor<?x4xi32>
  }
  %e = tensor.empty() : tensor<3x4xi32>
  %g = linalg.generic {indexing_maps = [affine_map<(i,j)->(i)>, affine_map<(i,j)->(i,j)>], iterator_types = ["parallel","parallel"]} ins(%sel : tensor<3xi32>) outs(%e : tensor<3x4xi32>) {
  ^bb0(%a: i32, %o: i32):
    %j = linalg.index 1 : index
    %k = arith.index_cast %a : i32 to index
    %k2 = arith.remui %k, %n : index
    %y = tensor.extract %x[%k2, %j] : tensor<?x4xi32>
    linalg.yield %y : i32
  } -> tensor<3x4xi32>
  %bc = tensor.bitcast %b : tensor<4xbf16> to tensor<4xi16>
  %ni = arith.index_cast %n : index to i32
  %fe = tensor.from_elements %ni, %ni : tensor<2xi32>
  %bb = arith.mulf %b, %b : tensor<4xbf16>
  return %q, %g, %bc, %fe, %bb : tensor<?x4xi32>, tensor<3x4xi32>, tensor<4xi16>, tensor<2xi32>, tensor<4xbf16>
}
// -----
func.func @main(%a: tensor<?x8xf16>, %b: tensor<6x8xf16>, %c: tensor<?x6xf32>, %unused: tensor<?x2xi8>) -> tensor<?x6xf32> {
  %e = tensor.empty() : tensor<8x6xf16>
  %t = linalg.transpose ins(%b : tensor<6x8xf16>) outs(%e : tensor<8x6xf16>) permutation = [1, 0]
  %0 = linalg.matmul ins(%a, %t : tensor<?x8xf16>, tensor<8x6xf16>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  %k = arith.constant dense<2.0> : tensor<6x6xf32>
  %1 = linalg.matmul ins(%0, %k : tensor<?x6xf32>, tensor<6x6xf32>) outs(%c : tensor<?x6xf32>) -> tensor<?x6xf32>
  return %1 : tensor<?x6xf32>
}
// -----
func.func @main(%a: tensor<5x4xi32>, %b: tensor<2x4xi32>) -> (tensor<28xi32>, tensor<2x4xi32>, tensor<7x6xi32>) {
  %nine = arith.constant 9 : i32
  %0 = tensor.concat dim(0) %a, %b : (tensor<5x4xi32>, tensor<2x4xi32>) -> tensor<7x4xi32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<7x4xi32> into tensor<28xi32>
  %2 = tensor.extract_slice %a[2, 0] [2, 4] [1, 1] : tensor<5x4xi32> to tensor<2x4xi32>
  %3 = tensor.pad %a low[1, 2] high[1, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %nine : i32
  } : tensor<5x4xi32> to tensor<7x6xi32>
  return %1, %2, %3 : tensor<28xi32>, tensor<2x4xi32>, tensor<7x6xi32>
}
