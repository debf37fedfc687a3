// shapefuzz-case: 1
// about: A producer with a call runs for other iterations than before
// listed: wrong-read
// where: `affine-loop-fusion`
// report: https://github.com/llvm/llvm-project/issues/211591
// needs: call @
// target: transforms
// passes: builtin.module(affine-loop-fusion)
// culprit: affine-loop-fusion
// expect: MLIR 22.1.8: wrong-result in affine-loop-fusion

func.func private @next(index) -> i32

func.func @main(%out: memref<4x2xi32>) {
  %t = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    %x = func.call @next(%i) : (index) -> i32
    affine.store %x, %t[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      %x = affine.load %t[%i] : memref<4xi32>
      affine.store %x, %out[%i, %j] : memref<4x2xi32>
    }
  }
  return
}
