// shapefuzz-case: 1
// about: Each lane of the last step stores its total to one element, but with three subgroups not all of them have the whole
// listed: wrong-read
// where: `GpuAllReduceRewrite`
// report: https://github.com/llvm/llvm-project/pull/221532
// origin: a804901dc293
// target: transforms
// passes: builtin.module(sf-rewrite-gpu-ops)
// culprit: pattern GpuAllReduceRewrite
// expect: MLIR 22.1.8: wrong-result in sf-rewrite-gpu-ops
// input: 1x70xf32=[1.5384616 -0.3846154 -1.5384616 2.4615386 -2.1538463 -2 -3 2.6923077 -2.4615386 -1.4615384 2.9230769 -0.7692308 -2.3076923 -2.9230769 1.2307693 -1.1538461 -0.07692308 -0.15384616 -2.2307692 -2.8461537 2.6153846 1.7692307 2.1538463 1.3076923 0.46153846 0.15384616 1.1538461 0.3846154 -0.6923077 0.07692308 -2.3846154 -1.0769231 -1.9230769 -1 2.7692308 -0.53846157 0.7692308 2.5384614 0.84615386 -0.61538464 1 -2.6923077 0.61538464 -2.5384614 -2.0769231 2 -1.8461539 -0.84615386 -3.0769231 2.3846154 -2.6153846 -2.7692308 -1.6153846 -1.3076923 2.3076923 -1.2307693 1.8461539 1.0769231 1.4615384 1.6923077 -0.9230769 3 0.6923077 1.3846154 0.53846157 0.23076923 -0.46153846 3.0769231 1.9230769 -0.30769232]
// input: 1x70xf32=[0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0]
// input: index=70
// input: index=1

module attributes {gpu.container_module} {
  func.func @main(%arg0: memref<1x70xf32>, %arg1: memref<1x70xf32>, %arg2: index, %arg3: index) {
    gpu.launch_func  @main_kernel::@main_kernel blocks in (%arg3, %arg3, %arg3) threads in (%arg2, %arg3, %arg3)  args(%arg0 : memref<1x70xf32>, %arg1 : memref<1x70xf32>)
    return
  }
  gpu.module @main_kernel {
    gpu.func @main_kernel(%arg0: memref<1x70xf32>, %arg1: memref<1x70xf32>) kernel {
      %block_id_x = gpu.block_id  x
      %thread_id_x = gpu.thread_id  x
      %0 = memref.load %arg0[%block_id_x, %thread_id_x] : memref<1x70xf32>
      %1 = gpu.all_reduce  maximumf %0 uniform {
      } : (f32) -> f32
      gpu.return
    }
  }
}
