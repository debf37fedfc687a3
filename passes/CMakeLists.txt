find_package(LLD REQUIRED CONFIG HINTS ${LLVM_LIBRARY_DIR}/cmake/lld)

shapefuzz_library(passes
  FOLDERS backend faults mapping mma reduction tensors tiling
  DEPENDS shapefuzz_core lldELF lldCommon)
