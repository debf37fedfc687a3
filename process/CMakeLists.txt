shapefuzz_library(process DEPENDS shapefuzz_core)
if(SHAPEFUZZ_STATIC_MLIR)
  set_property(SOURCE crash.cpp PROPERTY COMPILE_DEFINITIONS SHAPEFUZZ_STATIC_MLIR)
endif()

add_library(shapefuzz_tool_server MODULE preload/tool_server.cpp)
target_compile_options(shapefuzz_tool_server PRIVATE -fno-exceptions)
target_link_options(shapefuzz_tool_server PRIVATE -nostdlib++)
set_target_properties(shapefuzz_tool_server PROPERTIES
  OUTPUT_NAME tool_server PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/shapefuzz)
# Programs wait for it; compiling the library does not.
add_library(shapefuzz_needs_tool_server INTERFACE)
add_dependencies(shapefuzz_needs_tool_server shapefuzz_tool_server)
target_link_libraries(shapefuzz_process INTERFACE shapefuzz_needs_tool_server)
