#include "device/opcodes.h"

#include "device/emulator/disassembler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

namespace shapefuzz {

llvm::StringSet<> opcodesOf(llvm::StringRef codeObject, Chip chip) {
  constexpr size_t kWordSize = 4;
  llvm::StringSet<> opcodes;
  auto object = llvm::expectedToOptional(
      llvm::object::ObjectFile::createELFObjectFile({codeObject, "kernels"}));
  if (!object)
    return opcodes;
  for (const llvm::object::SectionRef &section : (*object)->sections()) {
    if (!section.isText())
      continue;
    llvm::StringRef code =
        llvm::expectedToOptional(section.getContents()).value_or("");
    // Kernels are padded with long runs of one instruction.
    for (llvm::StringRef last; code.size() >= kWordSize;) {
      if (last.empty() || !code.starts_with(last)) {
        std::optional<emulator::Disassembly> decoded = emulator::disassemble(
            chip, waveSize(chip), llvm::arrayRefFromStringRef(code));
        if (decoded)
          opcodes.insert(llvm::StringRef(decoded->text).split(' ').first);
        last = code.take_front(decoded ? decoded->size : kWordSize);
      }
      code = code.drop_front(last.size());
    }
  }
  return opcodes;
}

} // namespace shapefuzz
