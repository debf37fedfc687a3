// shapefuzz-case: 1
// about: A workgroup attribution of a `gpu.launch` gets an ownership flag as a block argument
// listed: invalid-ir
// where: `ownership-based-buffer-deallocation`
// origin: b220db8784bc
// target: transforms
// passes: builtin.module(ownership-based-buffer-deallocation)
// culprit: ownership-based-buffer-deallocation
// expect: MLIR 22.1.8: invalid-ir in ownership-based-buffer-deallocation
// input: i32=0
// input: index=0
// input: index=0
// input: index=0

func.func @main(%arg0: memref<i32>, %arg1: index, %arg2: index, %arg3: index) {
  gpu.launch blocks(%arg4, %arg5, %arg6) in (%arg10 = %arg2, %arg11 = %arg3, %arg12 = %arg3) threads(%arg7, %arg8, %arg9) in (%arg13 = %arg1, %arg14 = %arg3, %arg15 = %arg3) workgroup(%arg16 : memref<i32, #gpu.address_space<workgroup>>, %arg17 : memref<i32, #gpu.address_space<workgroup>>) {
    %0 = memref.load %arg0[] : memref<i32>
    memref.store %0, %arg16[] : memref<i32, #gpu.address_space<workgroup>>
    gpu.terminator
  }
  return
}
