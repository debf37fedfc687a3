#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace shapefuzz::iree {

inline constexpr const char *kDataTiling =
    "--iree-dispatch-creation-data-tiling=true";

/// A case gets at most one of the choices.
struct VariedFlag {
  std::vector<std::string> choices;
  /// How many more draws leave it out.
  unsigned omissions;
  /// The families in which it has an effect; empty for all.
  std::vector<llvm::StringRef> families;
};

/// Flags of iree-compile that must not change a result. Most ship switched off.
std::vector<VariedFlag> variedFlags();

} // namespace shapefuzz::iree
