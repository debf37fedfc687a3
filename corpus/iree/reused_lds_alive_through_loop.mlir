// shapefuzz-case: 1
// about: A buffer that lives on as the result of a loop counts as dead after it, and shares its memory with another
// listed: wrong-pass
// found: in the source
// where: `iree-codegen-gpu-reuse-shared-memory-allocs`
// origin: 0667a47e9139
// target: iree
// passes: builtin.module(func.func(iree-codegen-gpu-reuse-shared-memory-allocs))
// culprit: iree-codegen-gpu-reuse-shared-memory-allocs
// expect: IREE 3.14.0: wrong-result in iree-codegen-gpu-reuse-shared-memory-allocs
// input: i32=0
// input: i32=1
// input: index=1
// input: index=0
// input: index=1

func.func @main(%arg0: i32, %arg1: i32, %arg2: index, %arg3: index, %arg4: index) -> memref<i32, #gpu.address_space<workgroup>> {
  %alloc = memref.alloc() : memref<i32, #gpu.address_space<workgroup>>
  %alloc_0 = memref.alloc() : memref<i32, #gpu.address_space<workgroup>>
  %0 = scf.for %arg5 = %arg3 to %arg2 step %arg4 iter_args(%arg6 = %alloc) -> (memref<i32, #gpu.address_space<workgroup>>) {
    scf.yield %arg6 : memref<i32, #gpu.address_space<workgroup>>
  }
  memref.store %arg0, %0[] : memref<i32, #gpu.address_space<workgroup>>
  memref.store %arg1, %alloc_0[] : memref<i32, #gpu.address_space<workgroup>>
  return %0 : memref<i32, #gpu.address_space<workgroup>>
}
