// shapefuzz-case: 1
// about: A sum into one element of a dynamic tensor, on gfx950: the linker says "target emulation unknown"
// listed: refusal
// where: `iree-hal-serialize-target-executables`
// origin: 39bbbf0b28d0
// target: iree
// chip: gfx950
// depth: module
// culprit: iree-hal-serialize-target-executables
// expect: IREE 3.14.0: compile-failure in iree-hal-serialize-target-executables
// input: 128xi32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: 1xi32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (0)>
func.func @main(%arg0: tensor<128xi32>, %arg1: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<128xi32>) outs(%arg1 : tensor<?xi32>) {
  ^bb0(%in: i32, %out: i32):
    %1 = arith.addi %in, %out : i32
    linalg.yield %1 : i32
  } -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
