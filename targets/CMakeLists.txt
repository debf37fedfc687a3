shapefuzz_library(targets FOLDERS gpu iree iree/syntax linked opt transforms
  DEPENDS shapefuzz_device shapefuzz_interpreter shapefuzz_passes shapefuzz_process)
