#pragma once

#include "core/kernel_launcher.h"

namespace shapefuzz {

/// HIP gives a kernel pointers without lengths. The emulator holds it to the
/// bindings in the file that this environment variable names.
inline constexpr const char *bindingsFileVariable =
    "SHAPEFUZZ_EMULATOR_BINDINGS";

std::string toJson(llvm::ArrayRef<KernelBindings> calls);
llvm::Expected<std::vector<KernelBindings>> parseBindings(llvm::StringRef json);

} // namespace shapefuzz
