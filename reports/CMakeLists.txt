shapefuzz_library(reports FOLDERS campaign stock
  DEPENDS shapefuzz_triage nlohmann_json::nlohmann_json)
set_property(SOURCE stock/script.cpp PROPERTY COMPILE_DEFINITIONS
  SHAPEFUZZ_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}")

# Makes FOLDER/assets.h, in which the text of a_b.sh is the constant kABSh.
function(shapefuzz_assets folder)
  set(header "#pragma once\n")
  foreach(file ${ARGN})
    set(name k)
    string(REGEX MATCHALL "[a-z]+" words ${file})
    foreach(word ${words})
      string(SUBSTRING ${word} 0 1 head)
      string(SUBSTRING ${word} 1 -1 tail)
      string(TOUPPER ${head} head)
      string(APPEND name ${head}${tail})
    endforeach()
    file(READ ${folder}/${file} text)
    string(APPEND header "inline constexpr const char *${name} = R\"asset(${text})asset\";\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/assets.h CONTENT "@header@" @ONLY)
endfunction()

shapefuzz_assets(stock common.sh compare.sh decompose.mlir iree_failure.sh iree_result.sh
  mlir_failure.sh mlir_flags.sh mlir_result.sh)
shapefuzz_assets(campaign page.css page.js)
target_include_directories(shapefuzz_reports PRIVATE ${PROJECT_BINARY_DIR})
