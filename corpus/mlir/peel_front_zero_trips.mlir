// shapefuzz-case: 1
// about: The peeled first or last iteration runs although a dynamic loop has none
// listed: wrong-run
// where: `scf-for-loop-peeling`, `loop.peel`
// report: https://github.com/llvm/llvm-project/issues/223232
// origin: 09ebde8e912f
// target: transforms
// passes: builtin.module(scf-for-loop-peeling{peel-front=true})
// culprit: pattern ForLoopPeelingPattern
// culprit: transform.loop.peel
// expect: MLIR 22.1.8: wrong-result in scf-for-loop-peeling
// input: index=1
// input: 1xf32=2
// input: index=1
// input: f32=-4
// input: index=3

func.func @main(%arg0: index, %arg1: memref<1xf32>, %arg2: index, %arg3: f32, %arg4: index) {
  scf.for %arg5 = %arg4 to %arg0 step %arg2 {
    memref.store %arg3, %arg1[%arg2] : memref<1xf32>
  }
  return
}
