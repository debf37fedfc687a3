#include "device/emulator/module.h"

#include "device/emulator/assembly.h"
#include "device/emulator/disassembler.h"
#include "device/emulator/wave.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::emulator {

llvm::Expected<std::unique_ptr<Module>> Module::load(CodeObject object,
                                                     GlobalMemory &memory) {
  auto image = memory.hold(object.image, object.firstWritable);
  if (!image)
    return image.takeError();
  for (const Relocation &relocation : object.relocations) {
    uint64_t target = image->address() + relocation.addend;
    (*image)->upload(relocation.offset, &target, sizeof(target));
  }
  return std::make_unique<Module>(std::move(object), std::move(*image));
}

Module::Module(CodeObject codeObject, GlobalMemory::Owned loaded)
    : object(std::move(codeObject)), image(std::move(loaded)),
      codeAddress(image.address() + object.codeBegin),
      instructions((object.codeEnd - object.codeBegin) / 4) {}

static Instruction unsupported(const std::string &what) {
  return {.perform = [what](Wave &wave, const Instruction &) {
    wave.fail(DiagnosisKind::Unsupported,
              "the emulator does not implement " + what);
  }};
}

std::unique_ptr<Instruction> Module::decode(uint64_t offset,
                                            unsigned lanes) const {
  auto bytes =
      llvm::ArrayRef(object.image).slice(offset, object.codeEnd - offset);
  uint32_t firstWord = llvm::support::endian::read32le(bytes.data());
  std::optional<Disassembly> printed = disassemble(object.chip, lanes, bytes);
  if (!printed)
    printed = {llvm::formatv("invalid_encoding {0:x}", firstWord), 4};
  auto parsed = parseInstruction(printed->text, firstWord, object.chip);
  auto instruction = std::make_unique<Instruction>(
      parsed ? std::move(*parsed)
             : unsupported(llvm::toString(parsed.takeError())));
  instruction->text = std::move(printed->text);
  instruction->size = printed->size;
  return instruction;
}

} // namespace shapefuzz::emulator
