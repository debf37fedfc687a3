find_package(CLI11 REQUIRED)
shapefuzz_library(tools
  DEPENDS shapefuzz_fuzz CLI11::CLI11
  PROGRAMS shapefuzz.cpp shapefuzz_benchmark.cpp shapefuzz_fault_benchmark.cpp
           shapefuzz_edit_benchmark.cpp shapefuzz_fuzzer.cpp shapefuzz_opt.cpp)
target_compile_definitions(shapefuzz-benchmark PRIVATE
  SHAPEFUZZ_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
target_compile_definitions(shapefuzz-edit-benchmark PRIVATE
  SHAPEFUZZ_BIN_DIR="${SHAPEFUZZ_BIN_DIR}" SHAPEFUZZ_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
add_dependencies(shapefuzz-edit-benchmark shapefuzz-opt)
if(BUILD_TESTING)
  add_dependencies(tools_test shapefuzz shapefuzz-benchmark shapefuzz-edit-benchmark
                   shapefuzz-fuzzer shapefuzz-opt)
endif()
