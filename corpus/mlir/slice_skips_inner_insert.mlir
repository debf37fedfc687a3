// shapefuzz-case: 1
// about: An insert that starts inside a slice counts as disjoint from it, so the slice is taken from the insert before
// listed: wrong-run
// where: the folder of `vector.extract_strided_slice`
// origin: ecae10c59e0a
// target: transforms
// passes: builtin.module(canonicalize)
// culprit: a folder
// expect: MLIR 22.1.8: wrong-result in canonicalize
// input: 1xi32=0
// input: 2xi32=1 1
// input: 3xi32=0 0 0

func.func @main(%arg0: vector<1xi32>, %arg1: vector<2xi32>, %arg2: vector<3xi32>) -> vector<2xi32> {
  %0 = vector.insert_strided_slice %arg1, %arg2 {offsets = [0], strides = [1]} : vector<2xi32> into vector<3xi32>
  %1 = vector.insert_strided_slice %arg0, %0 {offsets = [1], strides = [1]} : vector<1xi32> into vector<3xi32>
  %2 = vector.extract_strided_slice %1 {offsets = [0], sizes = [2], strides = [1]} : vector<3xi32> to vector<2xi32>
  return %2 : vector<2xi32>
}
