#include "device/emulator/disassembler.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

namespace shapefuzz::emulator {

static LLVMDisasmContextRef createDisassembler(Chip chip, unsigned lanes) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  std::string features = "+wavefrontsize" + std::to_string(lanes);
  return LLVMCreateDisasmCPUFeatures(
      "amdgcn-amd-amdhsa", toString(chip).str().c_str(), features.c_str(),
      nullptr, 0, nullptr, nullptr);
}

/// LLVM 22 crashes on two kinds of invalid gfx942 encoding, instead of refusing
/// them: a literal in an instruction of two dwords, and a reserved SDWA value.
static bool crashesLlvm(uint32_t first, uint32_t second) {
  constexpr uint32_t vop3 = 0x34, mubuf = 0x38, mtbuf = 0x3a, literal = 0xff;
  uint32_t format = first >> 26;
  if (format == vop3) {
    constexpr uint32_t lastCompare = 0xff, readLane = 0x289;
    uint32_t opcode = first >> 16 & 0x3ff;
    uint32_t scalarResult =
        opcode <= lastCompare || opcode == readLane ? first & 0xff : 0;
    return llvm::is_contained({scalarResult, second & 0x1ff,
                               second >> 9 & 0x1ff, second >> 18 & 0x1ff},
                              literal);
  }
  if (format == mubuf || format == mtbuf)
    return second >> 24 == literal;
  bool isSdwa = (first & 0x800001ff) == 0xf9;
  bool isCompare = first >> 25 == 0x3e;
  auto isAllOnes = [&](uint32_t field) { return (second & field) == field; };
  return isSdwa && (isAllOnes(7 << 16) || isAllOnes(7 << 24) ||
                    (!isCompare && (isAllOnes(7 << 8) || isAllOnes(3 << 11))));
}

std::optional<Disassembly> disassemble(Chip chip, unsigned lanes,
                                       llvm::ArrayRef<uint8_t> bytes) {
  // Never destroyed, so that a leak checker finds the disassemblers in use.
  static auto &disassemblers =
      *new std::map<std::pair<Chip, unsigned>, LLVMDisasmContextRef>;
  LLVMDisasmContextRef &disassembler = disassemblers[{chip, lanes}];
  if (!disassembler)
    disassembler = createDisassembler(chip, lanes);
  // Padded, since a literal that is cut off crashes LLVM as well.
  uint32_t words[5] = {};
  std::memcpy(words, bytes.data(), std::min(bytes.size(), sizeof(words)));
  if (chip == Chip::Gfx942 && crashesLlvm(words[0], words[1]))
    return std::nullopt;
  char text[512];
  unsigned size = LLVMDisasmInstruction(
      disassembler, reinterpret_cast<uint8_t *>(words), sizeof(words),
      /*PC=*/0, text, sizeof(text));
  if (size == 0 || size > bytes.size())
    return std::nullopt;
  return Disassembly{llvm::StringRef(text).split(';').first.trim().str(), size};
}

} // namespace shapefuzz::emulator
