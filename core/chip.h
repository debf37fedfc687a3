#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace shapefuzz {

enum class Chip { Gfx942, Gfx1100 };

inline llvm::StringRef toString(Chip chip) {
  return chip == Chip::Gfx942 ? "gfx942" : "gfx1100";
}

inline std::optional<Chip> parseChip(llvm::StringRef text) {
  for (Chip chip : {Chip::Gfx942, Chip::Gfx1100})
    if (text == toString(chip))
      return chip;
  return std::nullopt;
}

/// The number of lanes that run in step.
inline unsigned waveSize(Chip chip) { return chip == Chip::Gfx942 ? 64 : 32; }

} // namespace shapefuzz
