cmake_minimum_required(VERSION 3.25)
project(shapefuzz VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Programs find their libraries alike in the build folder and once installed.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 21)
  message(FATAL_ERROR "shapefuzz needs Clang 21 or later: use 'cmake --preset release', "
                      "or set CMAKE_CXX_COMPILER.")
endif()

option(BUILD_TESTING "Build the tests, which need GoogleTest" ON)
if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  enable_testing()
endif()
find_package(nlohmann_json REQUIRED)
include(cmake/ShapefuzzTargets.cmake)

foreach(folder core process oracle generator passes device targets check triage reduce reports
               replay fuzz tools benchmarks tests corpus packaging)
  add_subdirectory(${folder})
endforeach()
