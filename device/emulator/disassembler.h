#pragma once

#include "core/chip.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace shapefuzz::emulator {

struct Disassembly {
  std::string text;
  unsigned size;
};

/// The instruction at the start of `bytes`, by LLVM; nothing if there is none.
/// `lanes` is the size of a wave. Not for several threads at once.
std::optional<Disassembly> disassemble(Chip chip, unsigned lanes,
                                       llvm::ArrayRef<uint8_t> bytes);

} // namespace shapefuzz::emulator
