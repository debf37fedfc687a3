shapefuzz_library(passes
  FOLDERS backend faults mapping mma reduction tensors tiling
  DEPENDS shapefuzz_core lldELF lldCommon)
