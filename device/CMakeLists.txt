find_path(HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS /opt/rocm/include REQUIRED)
include_directories(SYSTEM ${HIP_INCLUDE_DIR})
add_compile_definitions(__HIP_PLATFORM_AMD__)

file(GLOB testing_sources CONFIGURE_DEPENDS testing/*.cpp)
add_library(shapefuzz_device_testing STATIC ${testing_sources})
target_link_libraries(shapefuzz_device_testing PUBLIC shapefuzz_device lldELF lldCommon)

shapefuzz_library(device NO_MLIR
  DEPENDS shapefuzz_process ${CMAKE_DL_LIBS}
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
  ${hip_sources} diagnosis.cpp $<TARGET_OBJECTS:shapefuzz_machine>)
target_link_libraries(shapefuzz_emulator PRIVATE shapefuzz_llvm)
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
