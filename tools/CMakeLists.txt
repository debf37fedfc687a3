find_package(CLI11 REQUIRED)
shapefuzz_library(tools
  DEPENDS shapefuzz_fuzz CLI11::CLI11
  PROGRAMS shapefuzz.cpp shapefuzz_fault_benchmark.cpp shapefuzz_fuzzer.cpp shapefuzz_opt.cpp)
if(BUILD_TESTING)
  add_dependencies(tools_test shapefuzz shapefuzz-fuzzer shapefuzz-opt)
endif()
