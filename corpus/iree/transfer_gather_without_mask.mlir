// shapefuzz-case: 1
// about: A gather of dynamic size gets no mask, so its idle lanes read at indices that are poison
// listed: wrong-pass
// where: `iree-codegen-generic-vectorization`, with `vectorize-to-transfer-gather`
// needs: tensor\.extract 
// origin: 9c61f234adfb
// target: iree
// passes: builtin.module(func.func(iree-codegen-generic-vectorization{enable-vector-masking=true vectorize-to-transfer-gather=true}))
// function: dynamic_paged_gather_read
// culprit: iree-codegen-generic-vectorization
// expect: IREE 3.14.0: wrong-result in iree-codegen-generic-vectorization
// input: 1xf32=0
// input: index=1
// input: 1xi32=0

#map = affine_map<(d0) -> (d0, 2)>
#map1 = affine_map<(d0) -> (d0)>
func.func @dynamic_paged_gather_read(%arg0: tensor<1xf32>, %arg1: index, %arg2: tensor<?xi32>) -> tensor<?xf32> {
  %0 = affine.min #map(%arg1)
  %1 = tensor.empty(%0) : tensor<?xf32>
  %2 = linalg.generic {indexing_maps = [#map1, #map1], iterator_types = ["parallel"]} ins(%arg2 : tensor<?xi32>) outs(%1 : tensor<?xf32>) {
  ^bb0(%in: i32, %out: f32):
    %3 = arith.index_cast %in : i32 to index
    %extracted = tensor.extract %arg0[%3] : tensor<1xf32>
    linalg.yield %extracted : f32
  } -> tensor<?xf32>
  return %2 : tensor<?xf32>
}
