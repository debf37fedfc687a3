find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)

shapefuzz_library(passes
  FOLDERS backend faults mapping mma reduction tensors tiling
  DEPENDS shapefuzz_core lldELF lldCommon
  TEST_DEPENDS shapefuzz_device shapefuzz_generator shapefuzz_interpreter)
