// shapefuzz-case: 1
// about: The init of a reduction whose body does not read it is dropped, although the reduction may be empty
// listed: wrong-read
// where: `linalg-fuse-elementwise-ops`, `RemoveOutsDependency`
// contrived: the reduction overwrites its result, and has no steps
// origin: b9e37512b596
// target: transforms
// passes: builtin.module(sf-fuse-multi-use-producers)
// culprit: pattern RemoveOutsDependency
// expect: MLIR 22.1.8: wrong-result in sf-fuse-multi-use-producers
// input: 0xi32=
// input: i32=0
// input: i32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: tensor<?xi32>, %arg1: tensor<i32>, %arg2: i32) -> tensor<i32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["reduction"]} ins(%arg0 : tensor<?xi32>) outs(%arg1 : tensor<i32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %arg2 : i32
  } -> tensor<i32>
  return %0 : tensor<i32>
}
