#include "device/emulator/disassembler.h"

#include "llvm-c/Disassembler.h"
#include "llvm-c/Target.h"

namespace shapefuzz::emulator {

static LLVMDisasmContextRef createDisassembler(Chip chip) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  return LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", toString(chip).str().c_str(),
                             nullptr, 0, nullptr, nullptr);
}

std::optional<Disassembly> disassemble(Chip chip,
                                       llvm::ArrayRef<uint8_t> bytes) {
  static LLVMDisasmContextRef gfx942 = createDisassembler(Chip::Gfx942);
  static LLVMDisasmContextRef gfx1100 = createDisassembler(Chip::Gfx1100);
  char text[512];
  unsigned size =
      LLVMDisasmInstruction(chip == Chip::Gfx942 ? gfx942 : gfx1100,
                            const_cast<uint8_t *>(bytes.data()), bytes.size(),
                            /*PC=*/0, text, sizeof(text));
  if (size == 0)
    return std::nullopt;
  return Disassembly{llvm::StringRef(text).split(';').first.trim().str(), size};
}

} // namespace shapefuzz::emulator
