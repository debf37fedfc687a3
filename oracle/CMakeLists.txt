shapefuzz_library(oracle DEPENDS shapefuzz_core)

foreach(folder interpreter prover)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
