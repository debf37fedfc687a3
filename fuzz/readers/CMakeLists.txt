# The harnesses run in two ways: over inputs/ in the tests, and in libFuzzer
# targets outside `all`, which the script `run` builds and runs.

# The emulator is a module, which no program can link.
add_library(shapefuzz_emulator_parts STATIC 
  $<TARGET_OBJECTS:shapefuzz_emulator> $<TARGET_OBJECTS:shapefuzz_machine>)
set_target_properties(shapefuzz_emulator_parts PROPERTIES LINKER_LANGUAGE CXX)

shapefuzz_library(readers
  DEPENDS shapefuzz_emulator_parts shapefuzz_reports)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
set(checks ${sanitizers} -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)

# A second build of some sources, with the sanitizers. clang-tidy sees the first.
function(sanitized_objects name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_compile_options(${name} PRIVATE ${checks})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

sanitized_objects(sanitized_tensors
  core/npy.cpp core/tensor.cpp core/tensor_text.cpp fuzz/readers/tensor_harness.cpp)
target_precompile_headers(sanitized_tensors PRIVATE
  <cmath> <map> <set> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h> <mlir/IR/BuiltinTypes.h>)

sanitized_objects(sanitized_loader
  device/emulator/assembly.cpp device/emulator/code_object.cpp
  device/emulator/data_parallel_move.cpp device/emulator/disassembler.cpp
  device/emulator/global_memory.cpp device/emulator/module.cpp device/emulator/region.cpp
  fuzz/readers/code_object_harness.cpp)
target_precompile_headers(sanitized_loader REUSE_FROM sanitized_tensors)

file(GLOB reports CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/reports/*.cpp ${PROJECT_SOURCE_DIR}/reports/*/*.cpp
  ${PROJECT_SOURCE_DIR}/triage/*.cpp)
list(FILTER reports EXCLUDE REGEX "(_test|function_type)\\.cpp$")
sanitized_objects(sanitized_reports ${reports} core/schedule.cpp fuzz/readers/report_harness.cpp)
target_precompile_headers(sanitized_reports REUSE_FROM sanitized_tensors)
target_include_directories(sanitized_reports PRIVATE ${PROJECT_BINARY_DIR})
set(script ${PROJECT_SOURCE_DIR}/reports/stock/script.cpp)
get_property(definitions SOURCE ${script} TARGET_DIRECTORY shapefuzz_reports PROPERTY COMPILE_DEFINITIONS)
set_property(SOURCE ${script} PROPERTY COMPILE_DEFINITIONS ${definitions})

# Makes bin/fuzz-NAME. What the sanitized objects lack comes from the libraries.
function(reader_fuzzer name harness)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL libfuzzer/entry.cpp)
  target_compile_definitions(fuzz-${name} PRIVATE SHAPEFUZZ_HARNESS=${harness})
  target_link_options(fuzz-${name} PRIVATE ${sanitizers})
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  set_target_properties(fuzz-${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${SHAPEFUZZ_BIN_DIR})
endfunction()

reader_fuzzer(npy exerciseNpy sanitized_tensors shapefuzz_core)
reader_fuzzer(tensor exerciseTensor sanitized_tensors shapefuzz_core)
reader_fuzzer(code-object exerciseCodeObject sanitized_loader shapefuzz_emulator_parts shapefuzz_llvm)
reader_fuzzer(report exerciseReport sanitized_reports sanitized_tensors shapefuzz_reports)
