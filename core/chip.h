#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/BinaryFormat/ELF.h"

#include <array>
#include <optional>

namespace shapefuzz {

/// The chips of one architecture give an instruction the same meaning.
enum class Architecture { Cdna2, Cdna3, Cdna4, Rdna3, Rdna4 };

struct ChipFacts {
  llvm::StringLiteral name;
  Architecture architecture;
  /// In the flags of a code object's header.
  unsigned elfMachine;
  /// How often a campaign that varies the chip draws it, against 2 for the CPU.
  unsigned weight;
  /// The LDS that a workgroup may have.
  unsigned sharedKibibytes = 64;
};

/// Those that the emulator has, in the order of its devices. The first is the
/// default.
inline constexpr ChipFacts kChips[] = {
    {"gfx942", Architecture::Cdna3, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX942, 3},
    {"gfx1100", Architecture::Rdna3, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1100,
     2},
    {"gfx950", Architecture::Cdna4, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX950, 3,
     160},
    {"gfx90a", Architecture::Cdna2, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX90A, 1},
    {"gfx1201", Architecture::Rdna4, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1201,
     2},
    {"gfx1151", Architecture::Rdna3, llvm::ELF::EF_AMDGPU_MACH_AMDGCN_GFX1151,
     1},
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
constexpr Architecture architectureOf(Chip chip) {
  return factsOf(chip).architecture;
}
constexpr bool isCdna(Chip chip) {
  return architectureOf(chip) <= Architecture::Cdna4;
}
/// The number of lanes that run in step, unless a kernel asks for more.
constexpr unsigned waveSize(Chip chip) { return isCdna(chip) ? 64 : 32; }
constexpr uint64_t sharedCapacity(Chip chip) {
  return uint64_t{factsOf(chip).sharedKibibytes} << 10;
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
inline constexpr Chip kGfx950 = *parseChip("gfx950");
inline constexpr Chip kGfx1201 = *parseChip("gfx1201");

/// Those that our own pipelines compile for.
inline constexpr std::array kOwnChips = {kGfx942, kGfx1100};

} // namespace shapefuzz
