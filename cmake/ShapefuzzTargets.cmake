# How every folder of the project is compiled, linked and tested.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings ccache refuses files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      CCACHE_DEPEND=1 ${CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

# The interpreter and the emulator round where the program says so, which a
# contracted multiply-add would not.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    -ffp-contract=off -fPIC)
set(CMAKE_CXX_COMPILE_OPTIONS_PIE -fPIC)
add_link_options(-fuse-ld=lld)
include_directories(${PROJECT_SOURCE_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/ShapefuzzMlir.cmake)

set(SHAPEFUZZ_BIN_DIR ${PROJECT_BINARY_DIR}/bin)

# Makes the test program bin/NAME_test from the files that match the patterns.
function(shapefuzz_test name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name}_test PRIVATE
    SHAPEFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    SHAPEFUZZ_BIN_DIR="${SHAPEFUZZ_BIN_DIR}"
    SHAPEFUZZ_IREE_DIR="${PROJECT_BINARY_DIR}/iree"
    SHAPEFUZZ_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${SHAPEFUZZ_BIN_DIR})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

# shapefuzz_library(NAME [NO_MLIR] [FOLDERS dir...] [DEPENDS target...]
#                   [TEST_DEPENDS target...] [PROGRAMS file...])
#
# Makes the library shapefuzz_NAME from the sources in the current folder and in
# FOLDERS, and the test program bin/NAME_test from their *_test.cpp files.
# Each of PROGRAMS has a main function: a_b.cpp becomes bin/a-b. NO_MLIR leaves
# out MLIR's precompiled header.
function(shapefuzz_library name)
  cmake_parse_arguments(ARG "NO_MLIR" "" "FOLDERS;DEPENDS;TEST_DEPENDS;PROGRAMS" ${ARGN})
  list(TRANSFORM ARG_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${ARG_FOLDERS})
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")

  foreach(file ${ARG_PROGRAMS})
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    cmake_path(GET file STEM program)
    string(REPLACE "_" "-" program ${program})
    add_executable(${program} ${file})
    target_link_libraries(${program} PRIVATE shapefuzz_${name})
    target_precompile_headers(${program} REUSE_FROM shapefuzz_pch)
    set_target_properties(${program} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${SHAPEFUZZ_BIN_DIR})
  endforeach()

  add_library(shapefuzz_${name} STATIC ${sources})
  target_link_libraries(shapefuzz_${name} PUBLIC ${ARG_DEPENDS})
  # Compiling a library waits for no other library.
  set_target_properties(shapefuzz_${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  if(NOT ARG_NO_MLIR)
    target_precompile_headers(shapefuzz_${name} REUSE_FROM shapefuzz_pch)
  endif()
  if(NOT tests OR NOT BUILD_TESTING)
    return()
  endif()

  shapefuzz_test(${name} ${tests})
  target_link_libraries(${name}_test PRIVATE shapefuzz_${name} ${ARG_TEST_DEPENDS})
  if(NOT ARG_NO_MLIR)
    target_precompile_headers(${name}_test REUSE_FROM shapefuzz_pch)
  endif()
endfunction()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch.cpp CONTENT "")
add_library(shapefuzz_pch OBJECT ${PROJECT_BINARY_DIR}/pch.cpp)
target_precompile_headers(shapefuzz_pch PRIVATE
  <functional> <map> <optional> <random> <set> <variant>
  <llvm/ADT/APFloat.h>
  <llvm/ADT/StringExtras.h>
  <llvm/ADT/TypeSwitch.h>
  <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h>
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Bufferization/IR/Bufferization.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/Linalg/IR/Linalg.h>
  <mlir/Dialect/Linalg/Transforms/Transforms.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tensor/IR/Tensor.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/BuiltinOps.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/GreedyPatternRewriteDriver.h>)
