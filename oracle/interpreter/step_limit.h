#pragma once

#include "llvm/ADT/StringRef.h"

namespace shapefuzz {

/// In the message of a run that is `unsupported` for its length.
inline constexpr llvm::StringLiteral kRunIsTooLong = "the run takes more than ";

} // namespace shapefuzz
