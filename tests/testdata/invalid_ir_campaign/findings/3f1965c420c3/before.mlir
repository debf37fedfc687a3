#map = affine_map<(d0, d1, d2) -> (d2, d1, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
module {
  func.func @main(%arg0: tensor<1x12x4xbf16>, %arg1: tensor<1x4x12xbf16>, %arg2: tensor<12x4x1xbf16>, %arg3: tensor<12x4xbf16>, %arg4: tensor<12x4x1x3xbf16>) -> (tensor<12x4x1xbf16>, tensor<12x4x1x3xbf16>) {
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %arg1 : tensor<1x12x4xbf16>, tensor<1x4x12xbf16>) outs(%arg2 : tensor<12x4x1xbf16>) {
    ^bb0(%in: bf16, %in_1: bf16, %out: bf16):
      %4 = linalg.index 1 : index
      %5 = arith.addf %in, %in_1 : bf16
      %6 = arith.index_cast %4 : index to i32
      %7 = arith.sitofp %6 : i32 to bf16
      %8 = arith.addf %5, %7 : bf16
      linalg.yield %8 : bf16
    } -> tensor<12x4x1xbf16>
    %1 = tensor.empty() : tensor<12x4x1xbf16>
    %2 = linalg.elementwise kind=#linalg.elementwise_kind<mul> indexing_maps = [#map3, #map4, #map3] ins(%arg2, %arg3 : tensor<12x4x1xbf16>, tensor<12x4xbf16>) outs(%1 : tensor<12x4x1xbf16>) -> tensor<12x4x1xbf16>
    %expanded = tensor.expand_shape %2 [[0, 1, 2], [3], [4, 5]] output_shape [12, 1, 1, 4, 1, 1] : tensor<12x4x1xbf16> into tensor<12x1x1x4x1x1xbf16>
    %expanded_0 = tensor.expand_shape %expanded [[0], [1, 2], [3, 4], [5], [6], [7]] output_shape [12, 1, 1, 1, 1, 4, 1, 1] : tensor<12x1x1x4x1x1xbf16> into tensor<12x1x1x1x1x4x1x1xbf16>
    %collapsed = tensor.collapse_shape %expanded_0 [[0, 1, 2], [3, 4, 5], [6, 7]] : tensor<12x1x1x1x1x4x1x1xbf16> into tensor<12x4x1xbf16>
    %3 = linalg.generic {indexing_maps = [#map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%collapsed : tensor<12x4x1xbf16>) outs(%arg4 : tensor<12x4x1x3xbf16>) {
    ^bb0(%in: bf16, %out: bf16):
      linalg.yield %in : bf16
    } -> tensor<12x4x1x3xbf16>
    return %0, %3 : tensor<12x4x1xbf16>, tensor<12x4x1x3xbf16>
  }
}
