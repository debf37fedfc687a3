// shapefuzz-case: 1
// about: An input of bounded dynamic size, read at a constant index, is copied whole to the stack: LLVM says "stack frame size exceeds limit", and `iree-compile` exits with 0
// listed: refusal
// where: `iree-hal-serialize-target-executables`
// origin: af638222a9e7
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-hal-serialize-target-executables
// expect: IREE 3.14.0: compile-failure in iree-hal-serialize-target-executables
// input: 1x2xi32=[0 0]
// input: 2xi32=0 0
// input: 192xi32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: index=1

#map = affine_map<(d0, d1) -> (0, d0)>
#map1 = affine_map<(d0, d1) -> (d1)>
#map2 = affine_map<(d0, d1) -> (d0)>
func.func @main(%arg0: tensor<1x2xi32>, %arg1: tensor<2xi32>, %arg2: tensor<192xi32>, %arg3: index) -> tensor<2xi32> {
  %c32768 = arith.constant 32768 : index
  %0 = arith.minui %arg3, %c32768 : index
  %extracted_slice = tensor.extract_slice %arg0[0, 0] [%0, 2] [1, 1] : tensor<1x2xi32> to tensor<?x2xi32>
  %1 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "reduction"]} ins(%extracted_slice, %arg2 : tensor<?x2xi32>, tensor<192xi32>) outs(%arg1 : tensor<2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %2 = arith.addi %in, %out : i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
