// shapefuzz-case: 1
// about: A slice is taken from an inserted vector that is smaller than it
// listed: invalid-ir
// where: the folder of `vector.extract_strided_slice`
// origin: 0eee8c0e21ef
// target: transforms
// passes: builtin.module(scf-for-loop-canonicalization)
// culprit: a folder
// expect: MLIR 22.1.8: invalid-ir in scf-for-loop-canonicalization
// input: 1x1xi32=[0]
// input: 2x2xi32=[0 0][0 0]

func.func @main(%arg0: vector<1x1xi32>, %arg1: vector<2x2xi32>) -> vector<1x2xi32> {
  %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0, 0], strides = [1, 1]} : vector<1x1xi32> into vector<2x2xi32>
  %1 = vector.extract_strided_slice %0 {offsets = [0], sizes = [1], strides = [1]} : vector<2x2xi32> to vector<1x2xi32>
  return %1 : vector<1x2xi32>
}
