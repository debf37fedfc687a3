#pragma once

#include "device/emulator/code_object.h"
#include "device/emulator/global_memory.h"
#include "device/emulator/instruction.h"

namespace shapefuzz::emulator {

/// A code object in the device's memory. An instruction is decoded once, when a
/// wave first reaches it.
class Module {
public:
  static llvm::Expected<std::unique_ptr<Module>> load(CodeObject object,
                                                      GlobalMemory &memory);

  uint64_t address() const { return image.address(); }

  /// Null outside the code. What cannot be decoded or is not implemented
  /// becomes an instruction that fails the wave. Code is for one size of wave.
  const Instruction *fetch(uint64_t pc, unsigned lanes) {
    uint64_t offset = pc - codeAddress;
    if (offset % 4 != 0 || offset / 4 >= instructions.size())
      return nullptr;
    std::unique_ptr<Instruction> &instruction = instructions[offset / 4];
    if (!instruction)
      instruction = decode(object.codeBegin + offset, lanes);
    return instruction.get();
  }

  const CodeObject object;

  Module(CodeObject codeObject, GlobalMemory::Owned loaded);

private:
  std::unique_ptr<Instruction> decode(uint64_t offset, unsigned lanes) const;

  GlobalMemory::Owned image;
  uint64_t codeAddress;
  /// One entry for each dword of code.
  std::vector<std::unique_ptr<Instruction>> instructions;
};

} // namespace shapefuzz::emulator
