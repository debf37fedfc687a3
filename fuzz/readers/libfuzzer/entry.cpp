// The libFuzzer target for the harness that SHAPEFUZZ_HARNESS names.

#include "fuzz/readers/harness.h"

#include <csignal>

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier)

/// LLVM's allocators poison memory in code that is inlined here, and would
/// leave it so in the libraries, which have no sanitizer.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}

/// At the soft limit on processor time, libFuzzer ends with its figures.
extern "C" int LLVMFuzzerInitialize(int *, char ***) {
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (llvm::Error error =
          shapefuzz::SHAPEFUZZ_HARNESS({data, size}).takeError())
    llvm::reportFatalInternalError(std::move(error));
  return 0;
}

// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier)
