find_library(Z3_LIBRARY z3 REQUIRED)
shapefuzz_library(prover FOLDERS logic encoding
  DEPENDS shapefuzz_interpreter shapefuzz_oracle ${Z3_LIBRARY}
  TEST_DEPENDS shapefuzz_prover_problems)

add_subdirectory(benchmark)
