// shapefuzz-case: 1
// about: An insert of a tensor into itself becomes a copy between overlapping ranges, which the runtime refuses
// listed: wrong-cpu
// where: scheduling
// target: iree
// chip: cpu
// depth: module
// culprit: pipeline unknown
// expect: IREE 3.14.0: memory-fault
// input: 2x2xi32=[1 2][3 4]
// input: 3x2xi32=0

func.func @main(%x: tensor<?x2xi32>, %y: tensor<?x2xi32>) -> tensor<?x2xi32> {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = tensor.insert_slice %x into %y[1, 0] [%c2, 2] [1, 1] : tensor<?x2xi32> into tensor<?x2xi32>
  %r = tensor.insert_slice %a into %a[0, 0] [%c3, 2] [1, 1] : tensor<?x2xi32> into tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}
