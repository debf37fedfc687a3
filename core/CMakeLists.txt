shapefuzz_library(core DEPENDS shapefuzz_mlir)
if(SHAPEFUZZ_STATIC_MLIR)
  set_property(SOURCE crash.cpp PROPERTY COMPILE_DEFINITIONS SHAPEFUZZ_STATIC_MLIR)
endif()
