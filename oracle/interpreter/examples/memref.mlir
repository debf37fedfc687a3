// want: 2x2xi32=6 10 8 12; 5; 4; 3x4xi32=1 2 3 4 5 6 7 8 9 10 11 12
func.func @views(%m: memref<3x4xi32>) -> (memref<2x2xi32, strided<[2, 4], offset: 5>>, index, index) {
  %0 = memref.subview %m[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %1 = memref.transpose %0 (i, j) -> (j, i) : memref<2x2xi32, strided<[4, 2], offset: 5>> to memref<2x2xi32, strided<[2, 4], offset: 5>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %1 : memref<2x2xi32, strided<[2, 4], offset: 5>> -> memref<i32>, index, index, index, index, index
  %2 = memref.reinterpret_cast %base to offset: [5], sizes: [2, 2], strides: [2, 4] : memref<i32> to memref<2x2xi32, strided<[2, 4], offset: 5>>
  return %2, %offset, %strides#1 : memref<2x2xi32, strided<[2, 4], offset: 5>>, index, index
}
// -----
// want: 3x2xi32=1 2 3 4 5 6; 2x1x3xi32=1 2 3 4 5 6
func.func @strided_reshapes(%m: memref<2x1x3xi32, strided<[6, 6, 2], offset: 3>>) -> memref<3x2xi32, strided<[4, 2], offset: 3>> {
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<2x1x3xi32, strided<[6, 6, 2], offset: 3>> into memref<6xi32, strided<[2], offset: 3>>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [3, 2] : memref<6xi32, strided<[2], offset: 3>> into memref<3x2xi32, strided<[4, 2], offset: 3>>
  return %1 : memref<3x2xi32, strided<[4, 2], offset: 3>>
}
// -----
// undefined-input: a view with offset 1 and strides [1] is no memref<2xi32>
func.func @cast_drops_offset(%m: memref<4xi32>, %i: index) -> memref<2xi32> {
  %0 = memref.subview %m[%i] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  %1 = memref.cast %0 : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>
  return %1 : memref<2xi32>
}
// -----
// inputs: 2
// undefined-input: the index [2, 2] is out of bounds for the sizes [4, 2]
func.func @out_of_bounds(%i: index, %m: memref<4x2xi32>) -> i32 {
  %0 = memref.load %m[%i, %i] : memref<4x2xi32>
  return %0 : i32
}
// -----
// undefined-input: the memory has been freed
func.func @use_after_dealloc() -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.dealloc %m : memref<i32>
  %0 = memref.load %m[] : memref<i32>
  return %0 : i32
}
// -----
// undefined-input: the memory has been freed
func.func @alloca_escapes() -> memref<i32> {
  %m = memref.alloca() : memref<i32>
  return %m : memref<i32>
}
// -----
// want: 3xi32=7 8 uninitialised
memref.global constant @table : memref<2xi32> = dense<[7, 8]>
func.func @global_and_realloc() -> memref<3xi32> {
  %g = memref.get_global @table : memref<2xi32>
  %0 = bufferization.clone %g : memref<2xi32> to memref<2xi32>
  %1 = memref.realloc %0 : memref<2xi32> to memref<3xi32>
  return %1 : memref<3xi32>
}
// -----
// undefined-input: the memory is constant
memref.global constant @one : memref<i32> = dense<1>
func.func @write_to_constant(%v: i32) {
  %g = memref.get_global @one : memref<i32>
  memref.store %v, %g[] : memref<i32>
  return
}
// -----
// inputs: 0; 4
// want: 3xf32=uninitialised 1 1
func.func @view_of_bytes(%zero: index, %four: index, %v: f32) -> memref<3xf32> {
  %bytes = memref.alloc() : memref<12xi8>
  %all = memref.view %bytes[%zero][] : memref<12xi8> to memref<3xf32>
  %rest = memref.view %bytes[%four][] : memref<12xi8> to memref<2xf32>
  linalg.fill ins(%v : f32) outs(%rest : memref<2xf32>)
  return %all : memref<3xf32>
}
// -----
// want: 2xi32=3 4
func.func @memref_of_vectors(%v: vector<2x2xi32>, %i: index) -> vector<2xi32> {
  %m = memref.alloca() : memref<vector<2x2xi32>>
  memref.store %v, %m[] : memref<vector<2x2xi32>>
  %rows = vector.type_cast %m : memref<vector<2x2xi32>> to memref<2xvector<2xi32>>
  %0 = memref.load %rows[%i] : memref<2xvector<2xi32>>
  return %0 : vector<2xi32>
}
// -----
// want: 1; 2xi32=1 2; 2xi32=? ?
func.func @bufferization(%yes: i1, %to: memref<2xi32, strided<[3]>>, %from: memref<2xi32>) -> i1 {
  %t = bufferization.to_tensor %from restrict writable : memref<2xi32> to tensor<2xi32>
  bufferization.materialize_in_destination %t in writable %to : (tensor<2xi32>, memref<2xi32, strided<[3]>>) -> ()
  %owned = bufferization.dealloc (%from : memref<2xi32>) if (%yes) retain (%from : memref<2xi32>)
  return %owned : i1
}
