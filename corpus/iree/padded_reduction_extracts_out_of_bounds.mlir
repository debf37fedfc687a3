// shapefuzz-case: 1
// about: The padded steps of a reduction of dynamic length still run its `tensor.extract`, and read past the end of the tensor
// listed: wrong-gpu
// where: `iree-codegen-gpu-apply-padding-level`
// origin: b47ec3484b3a
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-gpu-apply-padding-level
// expect: IREE 3.14.0: memory-fault in iree-codegen-gpu-apply-padding-level
// input: 1xi32=0
// input: 1xi32=0
// input: i32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>, %arg2: tensor<i32>) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<?xi32>) outs(%arg2 : tensor<i32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = linalg.index 0 : index
    %extracted = tensor.extract %arg1[%1] : tensor<?xi32>
    %2 = arith.muli %in, %extracted : i32
    %3 = arith.addi %2, %out : i32
    linalg.yield %3 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
