#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <string>
#include <vector>

namespace shapefuzz {

/// Has `run` start a tool with the flag that it is given, and names the pattern
/// of each attempt in the tool's action log, up to its end or its death. Gives
/// nothing if the tool keeps no such log.
std::optional<std::vector<std::string>>
readActionLog(llvm::function_ref<void(const std::string &flag)> run);

} // namespace shapefuzz
