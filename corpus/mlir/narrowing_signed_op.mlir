// shapefuzz-case: 1
// about: A `remsi` is narrowed to `i8`, which its operand fits only as unsigned
// listed: wrong-read
// where: `arith-int-range-narrowing`, `NarrowElementwise`
// report: https://github.com/llvm/llvm-project/pull/189676
// needs: arith\.((rem|div|ceildiv|floordiv|shr|min|max)si|cmpi s)
// suffices: arith\.(rem|div|ceildiv|floordiv|shr|min|max)si
// origin: d04ed27481b2
// target: transforms
// passes: builtin.module(arith-int-range-narrowing{int-bitwidths-supported=8,16,32})
// culprit: pattern NarrowElementwise
// expect: MLIR 22.1.8: wrong-result in arith-int-range-narrowing
// input: i32=0
// input: 2xi32=0 0
// input: index=1

func.func @main(%arg0: memref<i32>, %arg1: memref<2xi32>, %arg2: index) {
  %c2 = arith.constant 2 : index
  %c144 = arith.constant 144 : index
  scf.for %arg3 = %c2 to %c144 step %arg2 {
    %0 = arith.remsi %arg3, %c2 : index
    %1 = memref.load %arg1[%0] : memref<2xi32>
    memref.store %1, %arg0[] : memref<i32>
  }
  return
}
