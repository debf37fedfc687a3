execute_process(
  COMMAND ${CMAKE_CXX_COMPILER}
          -print-file-name=lib/linux/libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
  OUTPUT_VARIABLE default_libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
set(SHAPEFUZZ_LIBFUZZER ${default_libfuzzer} CACHE FILEPATH "libFuzzer, without its main function")
if(NOT EXISTS ${SHAPEFUZZ_LIBFUZZER})
  message(FATAL_ERROR "libFuzzer is missing: install libclang-rt-22-dev, or set SHAPEFUZZ_LIBFUZZER")
endif()

shapefuzz_library(fuzz
  FOLDERS campaign cluster feedback
  DEPENDS shapefuzz_generator shapefuzz_reduce shapefuzz_replay shapefuzz_targets ${SHAPEFUZZ_LIBFUZZER})

add_subdirectory(readers)
