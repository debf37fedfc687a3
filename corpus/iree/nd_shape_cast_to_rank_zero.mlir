// shapefuzz-case: 1
// about: A `shape_cast` from two dims to none
// listed: crash
// where: `iree-llvmgpu-legalize-nd-vectors`
// origin: e6997e9cd3e0
// target: iree
// passes: builtin.module(func.func(iree-llvmgpu-legalize-nd-vectors))
// culprit: iree-llvmgpu-legalize-nd-vectors
// expect: IREE 3.14.0: crash in iree-llvmgpu-legalize-nd-vectors
// input: 1x1xf32=[0]

func.func @main(%arg0: vector<1x1xf32>) -> vector<f32> {
  %0 = vector.shape_cast %arg0 : vector<1x1xf32> to vector<f32>
  return %0 : vector<f32>
}
