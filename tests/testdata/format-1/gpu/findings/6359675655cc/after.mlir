#map = affine_map<(d0) -> (-d0 + 5, 2)>
#map1 = affine_map<(d0) -> (0)>
#map2 = affine_map<(d0)[s0] -> (-d0 + s0, 2)>
#map3 = affine_map<(d0) -> (d0)>
module {
  func.func @main(%arg0: memref<5xi32>) -> memref<5xi32> {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<5xi32>
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c2_0 = arith.constant 2 : index
    %c2_1 = arith.constant 2 : index
    %c2_2 = arith.constant 2 : index
    %c1_3 = arith.constant 1 : index
    gpu.launch blocks(%arg1, %arg2, %arg3) in (%arg7 = %c2_2, %arg8 = %c1, %arg9 = %c1) threads(%arg4, %arg5, %arg6) in (%arg10 = %c1_3, %arg11 = %c1, %arg12 = %c1) {
      %c2_4 = arith.constant 2 : index
      %0 = arith.muli %arg1, %c2_4 : index
      %c0_5 = arith.constant 0 : index
      %1 = affine.min #map(%0)
      %subview = memref.subview %arg0[%0] [%1] [1] : memref<5xi32> to memref<?xi32, strided<[1], offset: ?>>
      %subview_6 = memref.subview %alloc[%0] [%1] [1] : memref<5xi32> to memref<?xi32, strided<[1], offset: ?>>
      %thread_id_x = gpu.thread_id  x
      %2 = affine.apply #map1(%thread_id_x) {sf.layout_dim = 0 : i64, sf.layout_sizes = array<i64: 1>, sf.layout_strides = array<i64: 1>}
      %c0_7 = arith.constant 0 : index
      %c2_8 = arith.constant 2 : index
      %3 = arith.ceildivsi %1, %c2_8 : index
      %c1_9 = arith.constant 1 : index
      scf.for %arg13 = %2 to %3 step %c1_9 {
        %c2_10 = arith.constant 2 : index
        %4 = arith.muli %arg13, %c2_10 : index
        %c0_11 = arith.constant 0 : index
        %5 = affine.min #map2(%4)[%1]
        %subview_12 = memref.subview %subview[%4] [%5] [1] : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32, strided<[1], offset: ?>>
        %subview_13 = memref.subview %subview_6[%4] [%5] [1] : memref<?xi32, strided<[1], offset: ?>> to memref<?xi32, strided<[1], offset: ?>>
        linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel"]} ins(%subview_12 : memref<?xi32, strided<[1], offset: ?>>) outs(%subview_13 : memref<?xi32, strided<[1], offset: ?>>) {
        ^bb0(%in: i32, %out: i32):
          %6 = arith.muli %in, %in : i32
          linalg.yield %6 : i32
        }
      }
      gpu.terminator
    }
    return %alloc : memref<5xi32>
  }
}
