#pragma once

#include "core/chip.h"
#include "device/emulator/instruction.h"

#include "llvm/Support/Error.h"

namespace shapefuzz::emulator {

/// Makes an instruction from what LLVM's disassembler prints for it. That
/// syntax is documented and stable, which the order of an MCInst's operands is
/// not. `firstWord` is the start of the encoding, for the few fields that are
/// printed as expressions.
///
/// Fails, naming the cause, on any mnemonic, operand or modifier that the
/// emulator does not implement.
llvm::Expected<Instruction> parseInstruction(llvm::StringRef text,
                                             uint32_t firstWord, Chip chip);

} // namespace shapefuzz::emulator
