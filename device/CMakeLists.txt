find_path(HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS /opt/rocm/include REQUIRED)
include_directories(SYSTEM ${HIP_INCLUDE_DIR})
add_compile_definitions(__HIP_PLATFORM_AMD__)

add_library(shapefuzz_device_testing STATIC testing/host_runner.cpp)
target_link_libraries(shapefuzz_device_testing PUBLIC shapefuzz_device)

shapefuzz_library(device NO_MLIR
  FOLDERS trial
  DEPENDS shapefuzz_process ${CMAKE_DL_LIBS} lldELF lldCommon
  TEST_DEPENDS shapefuzz_device_testing)

# The machine is also linked into the programs, for sampled launches.
file(GLOB machine_sources CONFIGURE_DEPENDS emulator/*.cpp)
add_library(shapefuzz_machine OBJECT ${machine_sources})
target_link_libraries(shapefuzz_machine PRIVATE shapefuzz_llvm)
target_compile_options(shapefuzz_machine PRIVATE -fno-math-errno)
target_precompile_headers(shapefuzz_machine PRIVATE
  <algorithm> <bit> <cmath> <functional> <map> <memory> <unordered_map>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h>)
set_target_properties(shapefuzz_machine PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden)
target_sources(shapefuzz_device PRIVATE $<TARGET_OBJECTS:shapefuzz_machine>)

# A module has no soname, so a later request for the real libamdhip64.so is not
# answered with this one.
file(GLOB hip_sources CONFIGURE_DEPENDS emulator/hip/*.cpp)
add_library(shapefuzz_emulator MODULE
  ${hip_sources} bindings.cpp diagnosis.cpp $<TARGET_OBJECTS:shapefuzz_machine>)
target_link_libraries(shapefuzz_emulator PRIVATE shapefuzz_llvm)
# A function whose parameters are not the header's would be a hidden overload.
set_source_files_properties(${hip_sources} PROPERTIES COMPILE_OPTIONS -Wmissing-prototypes)
# A sanitizer's runtime is in the program that loads the module.
if(NOT SHAPEFUZZ_SANITIZERS)
  target_link_options(shapefuzz_emulator PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(shapefuzz_emulator PROPERTIES
  OUTPUT_NAME amdhip64
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/shapefuzz
  CXX_VISIBILITY_PRESET hidden)

# Programs wait for the emulator; compiling the client does not.
add_library(shapefuzz_needs_emulator INTERFACE)
add_dependencies(shapefuzz_needs_emulator shapefuzz_emulator)
target_link_libraries(shapefuzz_device INTERFACE shapefuzz_needs_emulator)

# For tests: the emulator, passing for a machine with real GPUs.
if(BUILD_TESTING)
  add_library(shapefuzz_mock_gpu MODULE testing/mock_gpu.cpp)
  target_link_options(shapefuzz_mock_gpu PRIVATE
    LINKER:--no-as-needed $<TARGET_FILE:shapefuzz_emulator>)
  add_dependencies(shapefuzz_mock_gpu shapefuzz_emulator)
  set_target_properties(shapefuzz_mock_gpu PROPERTIES
    OUTPUT_NAME amdhip64
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock-gpu)
endif()
