// Ops that some release lacks or spells differently.
func.func @main(%a: tensor<2x3xi8>, %b: tensor<3x2xi8>, %c: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>) {
  %0 = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %2 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%b, %a : tensor<3x2xi8>, tensor<2x3xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0, %1, %2 : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2xi32>
}
// -----
func.func @main(%a: tensor<2x3x3xi8>, %b: tensor<2x3x3xi8>, %c: tensor<2x3x3xi32>, %d: tensor<3x3xi32>)
    -> (tensor<2x3x3xi32>, tensor<2x3x3xi32>, tensor<2x3x3xi32>, tensor<3x3xi32>, tensor<3x3xi32>, tensor<3x3xi32>) {
  %0 = linalg.batch_matmul {cast = #linalg.type_fn<cast_signed>} ins(%a, %b : tensor<2x3x3xi8>, tensor<2x3x3xi8>) outs(%c : tensor<2x3x3xi32>) -> tensor<2x3x3xi32>
  %1 = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x3x3xi8>, tensor<2x3x3xi8>) outs(%c : tensor<2x3x3xi32>) -> tensor<2x3x3xi32>
  %2 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, k, m)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %b : tensor<2x3x3xi8>, tensor<2x3x3xi8>) outs(%c : tensor<2x3x3xi32>) -> tensor<2x3x3xi32>
  %3 = linalg.batch_reduce_matmul ins(%a, %b : tensor<2x3x3xi8>, tensor<2x3x3xi8>) outs(%d : tensor<3x3xi32>) -> tensor<3x3xi32>
  %4 = linalg.batch_reduce_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<2x3x3xi8>, tensor<2x3x3xi8>) outs(%d : tensor<3x3xi32>) -> tensor<3x3xi32>
  %5 = linalg.batch_reduce_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, n, k)>, affine_map<(b, m, n, k) -> (m, n)>]
      ins(%a, %b : tensor<2x3x3xi8>, tensor<2x3x3xi8>) outs(%d : tensor<3x3xi32>) -> tensor<3x3xi32>
  return %0, %1, %2, %3, %4, %5 : tensor<2x3x3xi32>, tensor<2x3x3xi32>, tensor<2x3x3xi32>, tensor<3x3xi32>, tensor<3x3xi32>, tensor<3x3xi32>
}
// -----
func.func @main(%a: tensor<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %0 = linalg.map { arith.subi } ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>)
  %1 = linalg.map ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) (%x: i32, %y: i32, %o: i32) {
    %r = arith.subi %y, %x : i32
    linalg.yield %r : i32
  }
  %2 = linalg.map ins(%a : tensor<4xi32>) outs(%b : tensor<4xi32>) (%x: i32, %o: i32) {
    %r = arith.subi %o, %x : i32
    linalg.yield %r : i32
  }
  %3 = linalg.map outs(%a : tensor<4xi32>) (%o: i32) {
    %i = linalg.index 0 : index
    %r = arith.index_cast %i : index to i32
    linalg.yield %r : i32
  }
  %4 = linalg.reduce ins(%a : tensor<4xi32>) outs(%b : tensor<4xi32>) dimensions = [] (%x: i32, %o: i32) {
    %s = arith.muli %x, %x : i32
    %r = arith.addi %o, %s : i32
    linalg.yield %r : i32
  }
  return %0, %1, %2, %3, %4 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
// -----
func.func @main(%a: tensor<2x3xf32>, %b: tensor<3x2xf32>, %p: tensor<2x3xi1>) -> tensor<2x3xf32> {
  %0 = linalg.elementwise kind=#linalg.elementwise_kind<sub>
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>]
      ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = linalg.elementwise kind=#linalg.elementwise_kind<negf> ins(%0 : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = linalg.sub ins(%1, %a : tensor<2x3xf32>, tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = linalg.square ins(%2 : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = linalg.select ins(%p, %3, %2 : tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %4 : tensor<2x3xf32>
}
// -----
func.func @main(%a: tensor<5x3xi32>, %pad: i32) -> (tensor<3x3x2xi32>, tensor<5x3xi32>) {
  %e = tensor.empty() : tensor<3x3x2xi32>
  %0 = linalg.pack %a padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<5x3xi32> -> tensor<3x3x2xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %a : tensor<3x3x2xi32> -> tensor<5x3xi32>
  return %0, %1 : tensor<3x3x2xi32>, tensor<5x3xi32>
}
// -----
func.func @main(%x: f32) -> (tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xf32>, f32, f32, f32) {
  // A NaN, both infinities, a denormal, zero and -3.
  %c = arith.constant dense<[0x7FC00000, 0x7F800000, 0xFF800000, 0x00000001, 0.0, -3.0]> : tensor<6xf32>
  %low = arith.constant dense<-1.0> : tensor<6xf32>
  %high = arith.constant dense<2.0> : tensor<6xf32>
  %0 = math.isnan %c : tensor<6xf32>
  %1 = math.isinf %c : tensor<6xf32>
  %2 = math.isfinite %c : tensor<6xf32>
  %3 = math.isnormal %c : tensor<6xf32>
  %4 = math.clampf %c to [%low, %high] : tensor<6xf32>
  %5 = math.erfc %x : f32
  %6:2 = math.sincos %x : f32
  return %0, %1, %2, %3, %4, %5, %6#0, %6#1 : tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xi1>, tensor<6xf32>, f32, f32, f32
}
// -----
func.func @main(%x: i8) -> (i8, i1, index) {
  %two = arith.constant 2 : i32
  %wide = arith.extsi %x : i8 to i32
  %even = arith.shli %wide, %two : i32
  %0 = arith.divsi %even, %two exact : i32
  %1 = arith.shrsi %even, %two exact : i32
  %2 = arith.trunci %1 overflow<nsw> : i32 to i8
  %i = index.casts %0 : i32 to index
  %seven = index.constant 7
  %true = index.bool.constant true
  %3 = index.cmp slt(%i, %seven)
  %4 = arith.xori %3, %true : i1
  %5 = scf.execute_region -> index no_inline {
    %r = index.floordivs %i, %seven
    scf.yield %r : index
  }
  return %2, %4, %5 : i8, i1, index
}
// -----
func.func @main(%v: vector<4xi32>) -> vector<4xi32> {
  %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : vector<4xi32> to vector<2xi32>
  %1 = vector.insert_strided_slice %0, %v {offsets = [1], strides = [1]} : vector<2xi32> into vector<4xi32>
  return %1 : vector<4xi32>
}
