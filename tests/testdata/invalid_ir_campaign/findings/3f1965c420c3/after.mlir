#map = affine_map<(d0, d1, d2) -> (d2, d1, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d1, d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<1x12x4xbf16>, tensor<1x4x12xbf16>, tensor<12x4x1xbf16>, tensor<12x4xbf16>, tensor<12x4x1x3xbf16>) -> (tensor<12x4x1xbf16>, tensor<12x4x1x3xbf16>), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<1x12x4xbf16>, %arg1: tensor<1x4x12xbf16>, %arg2: tensor<12x4x1xbf16>, %arg3: tensor<12x4xbf16>, %arg4: tensor<12x4x1x3xbf16>):
    %0 = "linalg.generic"(%arg0, %arg1, %arg2) <{indexing_maps = [#map, #map1, #map2], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%arg10: bf16, %arg11: bf16, %arg12: bf16):
      %8 = "linalg.index"() <{dim = 1 : i64}> : () -> index
      %9 = "arith.addf"(%arg10, %arg11) <{fastmath = #arith.fastmath<none>}> : (bf16, bf16) -> bf16
      %10 = "arith.index_cast"(%8) : (index) -> i32
      %11 = "arith.sitofp"(%10) : (i32) -> bf16
      %12 = "arith.addf"(%9, %11) <{fastmath = #arith.fastmath<none>}> : (bf16, bf16) -> bf16
      "linalg.yield"(%12) : (bf16) -> ()
    }) : (tensor<1x12x4xbf16>, tensor<1x4x12xbf16>, tensor<12x4x1xbf16>) -> tensor<12x4x1xbf16>
    %1 = "tensor.empty"() : () -> tensor<12x4x1xbf16>
    %2 = "linalg.elementwise"(%arg2, %arg3, %1) <{indexing_maps = [#map3, #map4, #map3], kind = #linalg.elementwise_kind<mul>, operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%arg7: bf16, %arg8: bf16, %arg9: bf16):
      %7 = "arith.mulf"(%arg7, %arg8) <{fastmath = #arith.fastmath<none>}> : (bf16, bf16) -> bf16
      "linalg.yield"(%7) : (bf16) -> ()
    }) : (tensor<12x4x1xbf16>, tensor<12x4xbf16>, tensor<12x4x1xbf16>) -> tensor<12x4x1xbf16>
    %3 = "tensor.expand_shape"(%2) <{reassociation = [[0, 1, 2], [3], [4, 5]], static_output_shape = array<i64: 12, 1, 1, 4, 1, 1>}> : (tensor<12x4x1xbf16>) -> tensor<12x1x1x4x1x1xbf16>
    %4 = "tensor.expand_shape"(%3) <{reassociation = [[0], [1], [2], [3]], static_output_shape = array<i64: 12, 4, 1, 1>}> : (tensor<12x1x1x4x1x1xbf16>) -> tensor<12x4x1x1xbf16>
    %5 = "tensor.collapse_shape"(%4) <{reassociation = [[0], [1], [2, 3]]}> : (tensor<12x4x1x1xbf16>) -> tensor<12x4x1xbf16>
    %6 = "linalg.generic"(%5, %arg4) <{indexing_maps = [#map5, #map6], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg5: bf16, %arg6: bf16):
      "linalg.yield"(%arg5) : (bf16) -> ()
    }) : (tensor<12x4x1xbf16>, tensor<12x4x1x3xbf16>) -> tensor<12x4x1x3xbf16>
    "func.return"(%0, %6) : (tensor<12x4x1xbf16>, tensor<12x4x1x3xbf16>) -> ()
  }) : () -> ()
}) : () -> ()
