# What `cmake --install` installs, and the Debian package of it.

include(GNUInstallDirs)

add_executable(shapefuzz-manual manual.cpp)
target_link_libraries(shapefuzz-manual PRIVATE shapefuzz_tools)
target_precompile_headers(shapefuzz-manual REUSE_FROM shapefuzz_pch)
add_custom_command(OUTPUT shapefuzz.1.gz shapefuzz.bash
  COMMAND shapefuzz-manual ${CMAKE_CURRENT_SOURCE_DIR}/shapefuzz.1.in shapefuzz.1
  COMMAND shapefuzz-manual ${CMAKE_CURRENT_SOURCE_DIR}/shapefuzz.bash.in shapefuzz.bash
  COMMAND gzip -9nf shapefuzz.1
  DEPENDS shapefuzz-manual shapefuzz.1.in shapefuzz.bash.in VERBATIM)

set(programs shapefuzz shapefuzz-fuzzer shapefuzz-opt)
add_custom_target(shapefuzz_installed_files ALL DEPENDS shapefuzz.1.gz shapefuzz.bash)
add_dependencies(shapefuzz_installed_files ${programs})

# Programs find the emulator by this relative path. The dynamic loader does not
# search that folder, so no other program takes it for the real HIP library.
install(TARGETS ${programs} DESTINATION bin)
install(TARGETS shapefuzz_emulator shapefuzz_tool_server DESTINATION lib/shapefuzz)
install(FILES ../known-bugs.json ../.github/workflows/nightly.yml
              ../.github/workflows/pull-request.yml
        DESTINATION ${CMAKE_INSTALL_DATADIR}/shapefuzz)
# They find the known bugs in the same way.
install(DIRECTORY ../corpus DESTINATION share/shapefuzz
        PATTERN CMakeLists.txt EXCLUDE PATTERN index.py EXCLUDE)
install(DIRECTORY ../docs TYPE DOC)
install(DIRECTORY ../reports/schemas DESTINATION ${CMAKE_INSTALL_DOCDIR}/reports)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
foreach(program ${programs})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shapefuzz.1.gz RENAME ${program}.1.gz
          DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
# bash loads a completion by the program's name.
foreach(program shapefuzz shapefuzz-fuzzer)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/shapefuzz.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The shapefuzz maintainers <shapefuzz@localhost>" CACHE STRING
    "The Maintainer field of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fuzzer and differential tester for MLIR GPU compilers")
set(CPACK_PACKAGE_DESCRIPTION
"shapefuzz generates linalg programs, takes them through MLIR's transforms or
IREE down to AMD machine code, and judges the result with its own interpreter
and with Z3. It reduces each finding and names the guilty pass. It needs no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps misses it, having found the library by a link of llvm-22-dev.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
# A finding's reproduce.sh runs mlir-opt and mlir-runner.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mlir-22-tools)
# For IREE's wheels, and for `shapefuzz slurm`.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, python3-venv, slurm-client")
include(CPack)

if(BUILD_TESTING)
  foreach(test clone manual own_mlir package wheel)
    add_test(NAME packaging/${test}
             COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
    set_property(TEST packaging/${test} PROPERTY ENVIRONMENT
      BUILD_DIR=${PROJECT_BINARY_DIR} LLVM_DIR=${LLVM_DIR} MLIR_DIR=${MLIR_DIR})
  endforeach()
endif()
