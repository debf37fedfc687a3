if(BUILD_TESTING)
  shapefuzz_test(system *_test.cpp)
  target_link_libraries(system_test PRIVATE shapefuzz_benchmarks shapefuzz_tools)
  target_precompile_headers(system_test REUSE_FROM shapefuzz_pch)
  add_dependencies(system_test shapefuzz shapefuzz-benchmark shapefuzz-edit-benchmark
                   shapefuzz-fuzzer shapefuzz-opt shapefuzz_mock_gpu)
endif()
