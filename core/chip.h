#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/BinaryFormat/ELF.h"

#include <array>
#include <optional>

namespace shapefuzz {

/// The chips of one architecture have the same instructions.
enum class Architecture { Cdna3, Rdna3 };

struct ChipFacts {
  llvm::StringLiteral name;
  Architecture architecture;
  /// The number of lanes that run in step.
  unsigned waveSize;
  /// In the flags of a code object's header.
  unsigned elfMachine;
  /// How often a campaign that varies the chip draws it, against 1 for the CPU.
  unsigned weight;
};

/// The first is the default. The emulator numbers its devices in this order.
inline constexpr ChipFacts kChips[] = {
    {"gfx942", Architecture::Cdna3, 64, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX942,
     3},
    {"gfx1100", Architecture::Rdna3, 32,
     llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1100, 2},
};

/// A row of kChips.
enum class Chip : uint8_t {};

inline constexpr auto kAllChips = [] {
  std::array<Chip, std::size(kChips)> chips = {};
  for (size_t row = 0; row < chips.size(); ++row)
    chips[row] = static_cast<Chip>(row);
  return chips;
}();

constexpr const ChipFacts &factsOf(Chip chip) {
  return kChips[static_cast<size_t>(chip)];
}
constexpr llvm::StringRef toString(Chip chip) { return factsOf(chip).name; }
constexpr unsigned waveSize(Chip chip) { return factsOf(chip).waveSize; }
constexpr bool isCdna(Chip chip) {
  return factsOf(chip).architecture == Architecture::Cdna3;
}

constexpr std::optional<Chip> parseChip(std::string_view text) {
  for (Chip chip : kAllChips)
    if (text == std::string_view(toString(chip)))
      return chip;
  return std::nullopt;
}

/// For tests and benchmarks that are written for one chip.
inline constexpr Chip kGfx942 = *parseChip("gfx942");
inline constexpr Chip kGfx1100 = *parseChip("gfx1100");

} // namespace shapefuzz
