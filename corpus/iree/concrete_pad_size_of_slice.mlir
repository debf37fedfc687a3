// shapefuzz-case: 1
// about: A pad of a dynamic `insert_slice` gets its static size from the inserted part
// listed: wrong-pass
// where: `iree-codegen-concretize-pad-result-shape`
// origin: caacfdad7759
// target: iree
// passes: builtin.module(func.func(iree-codegen-concretize-pad-result-shape))
// culprit: pattern iree_compiler::ConcretizePadResultShape
// expect: IREE 3.14.0: wrong-result in iree-codegen-concretize-pad-result-shape
// input: 1xi32=0
// input: 2xi32=0 0
// input: i32=0

func.func @main(%arg0: tensor<1xi32>, %arg1: tensor<?xi32>, %arg2: i32) -> tensor<1xi32> {
  %inserted_slice = tensor.insert_slice %arg0 into %arg1[0] [1] [1] : tensor<1xi32> into tensor<?xi32>
  %padded = tensor.pad %inserted_slice low[1] high[0] {
  ^bb0(%arg3: index):
    tensor.yield %arg2 : i32
  } : tensor<?xi32> to tensor<?xi32>
  %extracted_slice = tensor.extract_slice %padded[0] [1] [1] : tensor<?xi32> to tensor<1xi32>
  return %extracted_slice : tensor<1xi32>
}
