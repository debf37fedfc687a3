shapefuzz_library(oracle DEPENDS shapefuzz_core)

add_subdirectory(interpreter)
add_subdirectory(prover)
