find_package(CLI11 REQUIRED)
shapefuzz_library(tools
  DEPENDS shapefuzz_fuzz shapefuzz_replay CLI11::CLI11
  PROGRAMS shapefuzz.cpp shapefuzz_fuzzer.cpp shapefuzz_opt.cpp)
