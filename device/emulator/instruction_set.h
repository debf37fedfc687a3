#pragma once

#include "device/emulator/instruction.h"

#include "core/chip.h"
#include "llvm/ADT/StringMap.h"

namespace shapefuzz::emulator {

/// An operand that the assembly syntax leaves out.
enum class Implicit : uint8_t {
  None,
  /// The destination is also the last source.
  Destination,
  /// VCC is the last source.
  Vcc,
};

/// What a mnemonic does. Exactly one of `compute` and `perform` is set.
struct Semantics {
  Compute compute;
  Perform perform;
  Implicit implicit = Implicit::None;
  /// Whether it obeys the `clamp` modifier.
  bool clamps = false;
  /// Two where a mask, such as a carry, comes before the sources.
  unsigned destinations = 1;
  bool ignoresOperands = false;
  /// As in Instruction.
  unsigned steps = 1;
  std::optional<Counter> counter;
  bool isFlat = false;
  bool loads = false;

  Semantics with(Implicit operand) && {
    implicit = operand;
    return std::move(*this);
  }
};

Semantics computing(void (*compute)(Registers &, const Instruction &),
                    bool clamps = false);
Semantics performing(void (*perform)(Wave &, const Instruction &));

/// What one chip's instructions do, by mnemonic without the encoding's suffix.
/// It also has those that the chip lacks, which the disassembler never prints.
class InstructionSet {
public:
  explicit InstructionSet(Chip chip);
  static const InstructionSet &of(Chip chip);

  /// `mnemonics` is a list with spaces: the chips often differ in spelling.
  void add(llvm::StringRef mnemonics, const Semantics &semantics);
  const Semantics *find(llvm::StringRef mnemonic) const;

  const Chip chip;

private:
  llvm::StringMap<Semantics> table;
};

// Each family has a file named after it.
void addScalarOps(InstructionSet &set);
void addControlOps(InstructionSet &set);
void addIntegerOps(InstructionSet &set);
void addFloatOps(InstructionSet &set);
void addDivisionOps(InstructionSet &set);
void addConversionOps(InstructionSet &set);
void addCompareOps(InstructionSet &set);
void addPackedOps(InstructionSet &set);
void addLaneOps(InstructionSet &set);
void addMatrixOps(InstructionSet &set);
void addMemoryOps(InstructionSet &set);
void addWaitOps(InstructionSet &set);
void addSmallFloatOps(InstructionSet &set);
/// After the vector instructions that these are made from.
void addScalarFloatOps(InstructionSet &set);

/// Runs both `parts`, each on the registers as they were before either.
void issueDual(Registers &registers, const Instruction &pair);
/// Moves operand 1 across lanes into Registers::moved, then runs `parts[0]`.
void issueMoved(Registers &registers, const Instruction &instruction);

} // namespace shapefuzz::emulator
