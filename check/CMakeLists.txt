shapefuzz_library(check DEPENDS shapefuzz_interpreter shapefuzz_oracle shapefuzz_process shapefuzz_prover)

# Nothing of ours calls the operator new in zeroed_arenas.cpp.
target_link_options(shapefuzz_check INTERFACE
  LINKER:--undefined=_ZnwmSt11align_val_tRKSt9nothrow_t)
