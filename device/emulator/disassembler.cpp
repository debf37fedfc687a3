#include "device/emulator/disassembler.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <map>

namespace shapefuzz::emulator {

static LLVMDisasmContextRef createDisassembler(Chip chip, unsigned lanes) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  std::string features = "+wavefrontsize" + std::to_string(lanes);
  if (!isCdna(chip))
    features += ",+real-true16";
  return LLVMCreateDisasmCPUFeatures(
      "amdgcn-amd-amdhsa", toString(chip).str().c_str(), features.c_str(),
      nullptr, 0, nullptr, nullptr);
}

/// LLVM 22 crashes on two kinds of invalid CDNA encoding, instead of refusing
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

/// The dword that holds the constant of a multiply-add, if there may be one.
static uint32_t *constantIn(uint32_t *words, Chip chip) {
  constexpr uint32_t dualIssue = 0x32;
  uint32_t opcode = words[0] >> 25;
  if (isCdna(chip))
    return llvm::is_contained({0x17U, 0x18U, 0x24U, 0x25U}, opcode) ? &words[1]
                                                                    : nullptr;
  constexpr uint32_t scalarAddend = 0x145, scalarFactor = 0x146;
  if (llvm::is_contained({0x2cU, 0x2dU, 0x37U, 0x38U}, opcode) ||
      llvm::is_contained({scalarAddend, scalarFactor}, words[0] >> 23))
    return &words[1];
  return words[0] >> 26 == dualIssue ? &words[2] : nullptr;
}

/// Room for the longest instruction.
using Words = std::array<uint32_t, 5>;

static std::optional<Disassembly> askLlvm(Chip chip, unsigned lanes,
                                          Words words) {
  // Never destroyed, so that a leak checker finds the disassemblers in use.
  static auto &disassemblers =
      *new std::map<std::pair<Chip, unsigned>, LLVMDisasmContextRef>;
  LLVMDisasmContextRef &disassembler = disassemblers[{chip, lanes}];
  if (!disassembler)
    disassembler = createDisassembler(chip, lanes);
  if (isCdna(chip) && crashesLlvm(words[0], words[1]))
    return std::nullopt;
  // LLVM 22 takes such a constant from 0x80 to 0xff for the code of an operand,
  // and prints another number or crashes. So it gets one with two more digits.
  uint32_t *constant = constantIn(words.data(), chip);
  bool disguised = constant && *constant >> 7 == 1;
  if (disguised)
    *constant |= 0x7b00;
  char text[512];
  unsigned size = LLVMDisasmInstruction(
      disassembler, reinterpret_cast<uint8_t *>(words.data()), sizeof(words),
      /*PC=*/0, text, sizeof(text));
  if (size == 0)
    return std::nullopt;
  llvm::StringRef line = llvm::StringRef(text).split(';').first.trim();
  return Disassembly{disguised ? llvm::join(llvm::split(line, "0x7b"), "0x")
                               : line.str(),
                     size};
}

std::optional<Disassembly> disassemble(Chip chip, unsigned lanes,
                                       llvm::ArrayRef<uint8_t> bytes) {
  // A kernel is read for its opcodes, and again to run it.
  constexpr size_t kMostKept = 1 << 14;
  static std::map<std::tuple<Words, Chip, unsigned>, std::optional<Disassembly>>
      kept;
  // Padded, since a literal that is cut off crashes LLVM as well.
  Words words = {};
  std::memcpy(words.data(), bytes.data(),
              std::min(bytes.size(), sizeof(words)));
  if (kept.size() == kMostKept)
    kept.clear();
  auto [entry, isNew] = kept.try_emplace({words, chip, lanes});
  std::optional<Disassembly> &printed = entry->second;
  if (isNew)
    printed = askLlvm(chip, lanes, words);
  return printed && printed->size <= bytes.size() ? printed : std::nullopt;
}

} // namespace shapefuzz::emulator
