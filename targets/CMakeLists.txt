shapefuzz_library(targets FOLDERS gpu iree iree/kernels iree/syntax iree/tuning linked opt transforms
  DEPENDS shapefuzz_device shapefuzz_interpreter shapefuzz_passes shapefuzz_process)
