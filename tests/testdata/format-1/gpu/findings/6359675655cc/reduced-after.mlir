#map = affine_map<(d0) -> (0)>
#map1 = affine_map<() -> ()>
module {
  func.func @main(%arg0: memref<i32>, %arg1: memref<i32>) {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c0_1 = arith.constant 0 : index
    %c1_2 = arith.constant 1 : index
    %c1_3 = arith.constant 1 : index
    gpu.launch blocks(%arg2, %arg3, %arg4) in (%arg8 = %c1_2, %arg9 = %c1, %arg10 = %c1) threads(%arg5, %arg6, %arg7) in (%arg11 = %c1_3, %arg12 = %c1, %arg13 = %c1) {
      %0 = arith.cmpi ult, %arg2, %c0_1 : index
      scf.if %0 {
        %c2 = arith.constant 2 : index
        %1 = arith.muli %arg2, %c2 : index
        %c0_4 = arith.constant 0 : index
        %subview = memref.subview %arg0[] [] [] : memref<i32> to memref<i32, strided<[]>>
        %thread_id_x = gpu.thread_id  x
        %2 = affine.apply #map(%thread_id_x) {sf.layout_dim = 0 : i64, sf.layout_sizes = array<i64: 1>, sf.layout_strides = array<i64: 1>}
        %c1_5 = arith.constant 1 : index
        %c0_6 = arith.constant 0 : index
        %c1_7 = arith.constant 1 : index
        %c1_8 = arith.constant 1 : index
        scf.for %arg14 = %2 to %c1_5 step %c1_8 {
          %c1_9 = arith.constant 1 : index
          %c0_10 = arith.constant 0 : index
          linalg.generic {indexing_maps = [#map1, #map1], iterator_types = []} ins(%arg1 : memref<i32>) outs(%subview : memref<i32, strided<[]>>) {
          ^bb0(%in: i32, %out: i32):
            linalg.yield %in : i32
          }
        }
      }
      gpu.terminator
    }
    return
  }
}
