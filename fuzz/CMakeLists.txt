execute_process(
  COMMAND ${CMAKE_CXX_COMPILER}
          -print-file-name=lib/linux/libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
  OUTPUT_VARIABLE default_libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
set(SHAPEFUZZ_LIBFUZZER ${default_libfuzzer} CACHE FILEPATH "libFuzzer, without its main function")
if(NOT EXISTS ${SHAPEFUZZ_LIBFUZZER})
  message(FATAL_ERROR "libFuzzer is missing: install libclang-rt-22-dev, or set SHAPEFUZZ_LIBFUZZER")
endif()

shapefuzz_library(fuzz
  FOLDERS benchmark campaign check check/whole cluster feedback reduce regression workers
  DEPENDS shapefuzz_device_testing shapefuzz_generator shapefuzz_interpreter shapefuzz_oracle
          shapefuzz_prover shapefuzz_reports shapefuzz_targets ${SHAPEFUZZ_LIBFUZZER})
# Nothing of ours calls the operator new in zeroed_arenas.cpp.
target_link_options(shapefuzz_fuzz INTERFACE
  LINKER:--undefined=_ZnwmSt11align_val_tRKSt9nothrow_t)
add_subdirectory(readers)
