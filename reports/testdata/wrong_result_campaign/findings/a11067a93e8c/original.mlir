#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d2, d1, d3)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d0, d1, d2, d3, d4, d5, d6, d7)>
#map3 = affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d5, d3, d1, d4, d0, d2, d6)>
module {
  func.func @main(%arg0: vector<1x3x1x2xf32>, %arg1: memref<1x1x4x3xf32>, %arg2: memref<1x1x2x2x3xf32>, %arg3: memref<1x1x1x1xf32>, %arg4: memref<1x1x1x1x1x1x1xf32>, %arg5: tensor<2x9x2x3xf32>, %arg6: index, %arg7: index, %arg8: tensor<2x9x2x3xf32>) -> (vector<1x3x1x2xf32>, tensor<2x9x2x3xf32>, f32) {
    %cst = arith.constant 1.000000e+00 : f32
    %c3 = arith.constant 3 : index
    %cst_0 = arith.constant -5.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %0 = vector.insert_strided_slice %arg0, %arg0 {offsets = [0, 0, 0, 0], strides = [1, 1, 1, 1]} : vector<1x3x1x2xf32> into vector<1x3x1x2xf32>
    %expand_shape = memref.expand_shape %arg1 [[0], [1], [2, 3], [4]] output_shape [1, 1, 2, 2, 3] : memref<1x1x4x3xf32> into memref<1x1x2x2x3xf32>
    linalg.copy ins(%expand_shape : memref<1x1x2x2x3xf32>) outs(%arg2 : memref<1x1x2x2x3xf32>)
    %subview = memref.subview %arg2[0, 0, 0, 0, 0] [1, 1, 1, 2, 2] [1, 1, 1, 1, 1] : memref<1x1x2x2x3xf32> to memref<1x1x1x2x2xf32, strided<[12, 12, 6, 3, 1]>>
    %subview_1 = memref.subview %subview[0, 0, 0, 0, 0] [1, 1, 1, 1, 2] [1, 1, 1, 1, 1] : memref<1x1x1x2x2xf32, strided<[12, 12, 6, 3, 1]>> to memref<1x1x1x1x2xf32, strided<[12, 12, 6, 3, 1]>>
    linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%subview_1 : memref<1x1x1x1x2xf32, strided<[12, 12, 6, 3, 1]>>) outs(%arg3 : memref<1x1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %8 = arith.addf %in, %out : f32
      linalg.yield %8 : f32
    }
    %expand_shape_2 = memref.expand_shape %arg3 [[0, 1], [2], [3, 4], [5, 6, 7]] output_shape [1, 1, 1, 1, 1, 1, 1, 1] : memref<1x1x1x1xf32> into memref<1x1x1x1x1x1x1x1xf32>
    linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expand_shape_2 : memref<1x1x1x1x1x1x1x1xf32>) outs(%arg4 : memref<1x1x1x1x1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %8 = arith.addf %in, %out : f32
      linalg.yield %8 : f32
    }
    %1 = vector.create_mask %c3, %arg6, %arg7, %c3 : vector<2x9x2x3xi1>
    %2 = vector.transfer_read %arg5[%c0, %c0, %c0, %c0], %cst_0, %1 {in_bounds = [true, true, true, true]} : tensor<2x9x2x3xf32>, vector<2x9x2x3xf32>
    %3 = vector.transfer_write %2, %arg8[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<2x9x2x3xf32>, tensor<2x9x2x3xf32>
    %4 = vector.constant_mask [2, 9, 2, 3] : vector<2x9x2x3xi1>
    %5 = vector.transfer_read %3[%c0, %c0, %c0, %c0], %cst, %4 {in_bounds = [true, true, true, true]} : tensor<2x9x2x3xf32>, vector<2x9x2x3xf32>
    %6 = vector.transfer_write %5, %3[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<2x9x2x3xf32>, tensor<2x9x2x3xf32>
    %subview_3 = memref.subview %arg4[0, 0, 0, 0, 0, 0, 0] [1, 1, 1, 1, 1, 1, 1] [2, 3, 1, 3, 1, 3, 1] : memref<1x1x1x1x1x1x1xf32> to memref<1x1x1x1x1x1x1xf32, strided<[2, 3, 1, 3, 1, 3, 1]>>
    %subview_4 = memref.subview %subview_3[0, 0, 0, 0, 0, 0, 0] [1, 1, 1, 1, 1, 1, 1] [1, 1, 1, 1, 1, 1, 1] : memref<1x1x1x1x1x1x1xf32, strided<[2, 3, 1, 3, 1, 3, 1]>> to memref<f32, strided<[]>>
    %expand_shape_5 = memref.expand_shape %subview_4 [] output_shape [1, 1, 1] : memref<f32, strided<[]>> into memref<1x1x1xf32, strided<[1, 1, 1]>>
    %7 = memref.load %expand_shape_5[%c0, %c0, %c0] : memref<1x1x1xf32, strided<[1, 1, 1]>>
    return %0, %6, %7 : vector<1x3x1x2xf32>, tensor<2x9x2x3xf32>, f32
  }
}
