cmake_minimum_required(VERSION 3.25)
project(shapefuzz VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "shapefuzz needs MLIR 22, not ${LLVM_PACKAGE_VERSION}")
endif()
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

enable_testing()
include(cmake/ShapefuzzTargets.cmake)

foreach(folder core oracle generator passes device targets reports fuzz tools corpus)
  add_subdirectory(${folder})
endforeach()
