# Programs find the known bugs where they would after an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/shapefuzz)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/shapefuzz/corpus SYMBOLIC)

# Each case is a test. It runs on the linked MLIR, or on each IREE release that
# it has a verdict for.
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.mlir)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cases})
foreach(case ${cases})
  file(STRINGS ${case} compilers REGEX "^// expect: IREE [0-9]")
  list(TRANSFORM compilers REPLACE "^// expect: IREE ([0-9.]+).*"
       "--iree=${PROJECT_BINARY_DIR}/iree/\\1/bin")
  add_test(NAME corpus/${case}
    COMMAND shapefuzz replay ${CMAKE_CURRENT_SOURCE_DIR}/${case} --device=emulator ${compilers})
  # On the release that it was recorded for, a case that stops failing means
  # that an oracle has gone blind.
  set_tests_properties(corpus/${case} PROPERTIES
    FAIL_REGULAR_EXPRESSION "(^|\n)(fixed|not run) ")
endforeach()
add_test(NAME corpus/index COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/index.py --check)
