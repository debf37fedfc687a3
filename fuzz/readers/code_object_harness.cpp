#include "device/emulator/module.h"
#include "fuzz/readers/harness.h"
#include "llvm/BinaryFormat/ELF.h"

namespace shapefuzz {

using namespace emulator;
using llvm::createStringError;

namespace {

/// A segment makes millions of zeros from a few bytes.
constexpr size_t kMaxLoadedBytes = 1 << 16;
/// Room for any one instruction.
constexpr size_t kBareCodeBytes = 12;

/// HIP passes no length, so its caller answers for this much.
bool holdsSectionTable(llvm::StringRef file) {
  llvm::ELF::Elf64_Ehdr header;
  if (file.size() < sizeof(header))
    return false;
  std::memcpy(&header, file.data(), sizeof(header));
  return header.e_shoff <= file.size() &&
         header.e_shnum * sizeof(llvm::ELF::Elf64_Shdr) <=
             file.size() - header.e_shoff;
}

llvm::Error decodeAll(const CodeObject &object, unsigned lanes) {
  GlobalMemory memory;
  llvm::Expected<std::unique_ptr<Module>> module = Module::load(object, memory);
  if (!module)
    return module.takeError();
  uint64_t end = (*module)->address() + object.codeEnd;
  uint64_t pc = (*module)->address() + object.codeBegin;
  for (; pc + 4 <= end; pc += 4) {
    const Instruction *instruction = (*module)->fetch(pc, lanes);
    if (!instruction || instruction->size == 0 || pc + instruction->size > end)
      return createStringError("an instruction does not fit the code");
    if (!instruction->compute == !instruction->perform)
      return createStringError(instruction->text + " has no one meaning");
  }
  if ((*module)->fetch(pc, lanes))
    return createStringError("there is an instruction after the code");
  return llvm::Error::success();
}

llvm::Error decodeForAllWaves(const CodeObject &object) {
  if (llvm::Error error = decodeAll(object, 64))
    return error;
  return !isCdna(object.chip) ? decodeAll(object, 32) : llvm::Error::success();
}

llvm::Expected<Reading> exerciseBareCode(llvm::StringRef code) {
  for (Chip chip : kAllChips)
    if (llvm::Error error =
            decodeForAllWaves({.chip = chip,
                               .image = {code.bytes_begin(), code.bytes_end()},
                               .codeEnd = code.size()}))
      return error;
  return Reading::Taken;
}

} // namespace

llvm::Expected<Reading> exerciseCodeObject(llvm::StringRef bytes) {
  if (!bytes.starts_with(llvm::ELF::ElfMagic))
    return exerciseBareCode(bytes.take_front(kBareCodeBytes));
  if (!holdsSectionTable(bytes))
    return Reading::Refused;
  std::optional<CodeObject> object =
      llvm::expectedToOptional(CodeObject::parse(bytes.data()));
  if (!object)
    return Reading::Refused;
  for (const Kernel &kernel : llvm::make_second_range(object->kernels))
    for (const KernelArgument &argument : kernel.arguments)
      if (uint64_t{argument.offset} + argument.size > kernel.argumentBytes)
        return createStringError("an argument lies outside the arguments");
  if (object->image.size() <= kMaxLoadedBytes)
    if (llvm::Error error = decodeForAllWaves(*object))
      return error;
  return Reading::Taken;
}

} // namespace shapefuzz
