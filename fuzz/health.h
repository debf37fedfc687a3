#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace shapefuzz {

enum class Health { Working, Broken, Missing };

llvm::StringRef toString(Health health);

struct SelfTest {
  std::string part;
  Health health = Health::Missing;
  /// What was found, what went wrong, or how to get what is missing.
  std::string detail;
};

/// Tries the oracles, each target and each device on a small program whose
/// answer is known. Only a GPU, IREE and an outside mlir-opt can be missing.
/// Without `irees`, it tests the IREE on PATH and those of `./run iree`.
std::vector<SelfTest> runSelfTests(const std::vector<std::string> &irees);

} // namespace shapefuzz
