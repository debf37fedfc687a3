#map = affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>
#map1 = affine_map<(d0, d1, d2, d3, d4) -> (d0, d2, d1, d3)>
#map2 = affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d0, d1, d2, d3, d4, d5, d6, d7)>
#map3 = affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d5, d3, d1, d4, d0, d2, d6)>
module {
  func.func @main(%arg0: vector<1x3x1x2xf32>, %arg1: memref<1x1x4x3xf32>, %arg2: memref<1x1x2x2x3xf32>, %arg3: memref<1x1x1x1xf32>, %arg4: memref<1x1x1x1x1x1x1xf32>, %arg5: tensor<2x9x2x3xf32>, %arg6: index, %arg7: index, %arg8: tensor<2x9x2x3xf32>) -> (vector<1x3x1x2xf32>, tensor<2x9x2x3xf32>, f32) {
    %c0 = arith.constant 0 : index
    %expand_shape = memref.expand_shape %arg1 [[0], [1], [2, 3], [4]] output_shape [1, 1, 2, 2, 3] : memref<1x1x4x3xf32> into memref<1x1x2x2x3xf32>
    linalg.copy ins(%expand_shape : memref<1x1x2x2x3xf32>) outs(%arg2 : memref<1x1x2x2x3xf32>)
    %subview = memref.subview %arg2[0, 0, 0, 0, 0] [1, 1, 1, 2, 2] [1, 1, 1, 1, 1] : memref<1x1x2x2x3xf32> to memref<1x1x1x2x2xf32, strided<[12, 12, 6, 3, 1]>>
    %subview_0 = memref.subview %subview[0, 0, 0, 0, 0] [1, 1, 1, 1, 2] [1, 1, 1, 1, 1] : memref<1x1x1x2x2xf32, strided<[12, 12, 6, 3, 1]>> to memref<1x1x1x1x2xf32, strided<[12, 12, 6, 3, 1]>>
    linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%subview_0 : memref<1x1x1x1x2xf32, strided<[12, 12, 6, 3, 1]>>) outs(%arg3 : memref<1x1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %1 = arith.addf %in, %out : f32
      linalg.yield %1 : f32
    }
    %expand_shape_1 = memref.expand_shape %arg3 [[0, 1], [2], [3, 4], [5, 6, 7]] output_shape [1, 1, 1, 1, 1, 1, 1, 1] : memref<1x1x1x1xf32> into memref<1x1x1x1x1x1x1x1xf32>
    linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "parallel", "parallel", "reduction"]} ins(%expand_shape_1 : memref<1x1x1x1x1x1x1x1xf32>) outs(%arg4 : memref<1x1x1x1x1x1x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %1 = arith.addf %in, %out : f32
      linalg.yield %1 : f32
    }
    %subview_2 = memref.subview %arg4[0, 0, 0, 0, 0, 0, 0] [1, 1, 1, 1, 1, 1, 1] [2, 3, 1, 3, 1, 3, 1] : memref<1x1x1x1x1x1x1xf32> to memref<1x1x1x1x1x1x1xf32, strided<[2, 3, 1, 3, 1, 3, 1]>>
    %subview_3 = memref.subview %subview_2[0, 0, 0, 0, 0, 0, 0] [1, 1, 1, 1, 1, 1, 1] [1, 1, 1, 1, 1, 1, 1] : memref<1x1x1x1x1x1x1xf32, strided<[2, 3, 1, 3, 1, 3, 1]>> to memref<f32, strided<[]>>
    %expand_shape_4 = memref.expand_shape %subview_3 [] output_shape [1, 1, 1] : memref<f32, strided<[]>> into memref<1x1x1xf32, strided<[1, 1, 1]>>
    %0 = memref.load %expand_shape_4[%c0, %c0, %c0] : memref<1x1x1xf32, strided<[1, 1, 1]>>
    return %arg0, %arg5, %0 : vector<1x3x1x2xf32>, tensor<2x9x2x3xf32>, f32
  }
}
