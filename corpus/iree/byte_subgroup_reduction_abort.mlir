// shapefuzz-case: 1
// about: A subgroup reduction of bytes aborts instruction selection for gfx942
// listed: crash
// where: `iree-hal-serialize-target-executables`
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-hal-serialize-target-executables
// expect: IREE 3.14.0: crash in iree-hal-serialize-target-executables
// input: 192xi8=1

func.func @main(%a: tensor<192xi8>) -> tensor<i8> {
  %c0 = arith.constant 0 : i8
  %empty = tensor.empty() : tensor<i8>
  %init = linalg.fill ins(%c0 : i8) outs(%empty : tensor<i8>) -> tensor<i8>
  %0 = linalg.reduce { arith.addi } ins(%a : tensor<192xi8>) outs(%init : tensor<i8>) dimensions = [0]
  return %0 : tensor<i8>
}
