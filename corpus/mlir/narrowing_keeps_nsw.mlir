// shapefuzz-case: 1
// about: A product that fits `i8` only as unsigned is narrowed with its `nsw` flag
// listed: wrong-read
// where: `arith-int-range-narrowing`, `NarrowElementwise`
// needs: (muli|addi|subi|shli).*overflow<
// origin: 1da7678dae8d
// target: transforms
// passes: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// culprit: pattern NarrowElementwise
// expect: MLIR 22.1.8: wrong-result in arith-int-range-narrowing
// input: i32=0
// input: 129xi32=0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// input: index=1

func.func @main(%arg0: memref<i32>, %arg1: memref<129xi32, strided<[1]>>, %arg2: index) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %c3 = arith.constant 3 : index
  scf.parallel (%arg3) = (%c0) to (%c3) step (%arg2) {
    %0 = arith.muli %arg3, %c64 overflow<nsw> : index
    %1 = memref.load %arg1[%0] : memref<129xi32, strided<[1]>>
    memref.store %1, %arg0[] : memref<i32>
    scf.reduce
  }
  return
}
