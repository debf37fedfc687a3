#include "device/emulator/instruction_set.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace shapefuzz::emulator {

Semantics computing(void (*compute)(Registers &, const Instruction &),
                    bool clamps) {
  return {.compute = compute, .clamps = clamps};
}

Semantics performing(void (*perform)(Wave &, const Instruction &)) {
  return {.perform = perform};
}

InstructionSet::InstructionSet(Chip chip) : chip(chip) {
  for (auto addFamily :
       {addScalarOps, addControlOps, addWaitOps, addIntegerOps, addFloatOps,
        addDivisionOps, addConversionOps, addSmallFloatOps, addCompareOps,
        addPackedOps, addLaneOps, addMatrixOps, addMemoryOps,
        addScalarFloatOps})
    addFamily(*this);
}

const InstructionSet &InstructionSet::of(Chip chip) {
  static std::map<Chip, InstructionSet> sets;
  return sets.try_emplace(chip, chip).first->second;
}

void InstructionSet::add(llvm::StringRef mnemonics,
                         const Semantics &semantics) {
  for (llvm::StringRef mnemonic : llvm::split(mnemonics, ' '))
    table[mnemonic] = semantics;
}

const Semantics *InstructionSet::find(llvm::StringRef mnemonic) const {
  auto entry = table.find(mnemonic);
  return entry == table.end() ? nullptr : &entry->second;
}

} // namespace shapefuzz::emulator
