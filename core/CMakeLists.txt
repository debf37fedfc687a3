shapefuzz_library(core DEPENDS shapefuzz_mlir)
set_property(SOURCE report.cpp PROPERTY COMPILE_DEFINITIONS SHAPEFUZZ_VERSION="${PROJECT_VERSION}")
