#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace shapefuzz::emulator {

/// DPP: which lane each lane takes its first source from.
struct DataParallelMove {
  static constexpr uint8_t noLane = 0xff;

  std::array<uint8_t, 64> sourceLane{};
  /// By the row and bank masks.
  uint64_t enabledLanes = ~uint64_t{0};
  /// A lane without a source reads zero, instead of being disabled.
  bool boundControl = false;
  bool fetchInactive = false;
};

/// Applies a modifier such as `row_shr:1`. False if it is not one of DPP's.
bool applyMoveModifier(llvm::StringRef name, llvm::ArrayRef<int> numbers,
                       DataParallelMove &move);

} // namespace shapefuzz::emulator
