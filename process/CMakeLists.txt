shapefuzz_library(process DEPENDS shapefuzz_core)
if(SHAPEFUZZ_STATIC_MLIR)
  set_property(SOURCE crash.cpp PROPERTY COMPILE_DEFINITIONS SHAPEFUZZ_STATIC_MLIR)
endif()
