find_package(CLI11 REQUIRED)
add_compile_definitions(
  SHAPEFUZZ_BIN_DIR="${SHAPEFUZZ_BIN_DIR}" SHAPEFUZZ_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
shapefuzz_library(benchmarks
  DEPENDS shapefuzz_device shapefuzz_fuzz CLI11::CLI11
  PROGRAMS shapefuzz_benchmark.cpp shapefuzz_edit_benchmark.cpp shapefuzz_fault_benchmark.cpp)
add_dependencies(shapefuzz-edit-benchmark shapefuzz-opt)
