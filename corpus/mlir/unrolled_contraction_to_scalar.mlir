// shapefuzz-case: 1
// about: A `vector.contract` of two vectors to a scalar
// listed: crash
// where: `UnrollContractionPattern`
// origin: 5eaa15288609
// target: transforms
// passes: builtin.module(sf-unroll-vectors)
// culprit: pattern UnrollContractionPattern
// expect: MLIR 22.1.8: crash in sf-unroll-vectors
// input: 4xi32=0 0 0 0
// input: i32=0

#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> ()>
func.func @main(%arg0: vector<4xi32>, %arg1: i32) -> i32 {
  %0 = vector.contract {indexing_maps = [#map, #map, #map1], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 : vector<4xi32>, vector<4xi32> into i32
  return %0 : i32
}
