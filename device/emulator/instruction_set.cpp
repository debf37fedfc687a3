#include "device/emulator/instruction_set.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz::emulator {

Semantics computing(void (*compute)(Registers &, const Instruction &),
                    bool clamps) {
  return {.compute = compute, .clamps = clamps};
}

Semantics performing(void (*perform)(Wave &, const Instruction &)) {
  return {.perform = perform};
}

const InstructionSet &InstructionSet::get() {
  static const InstructionSet instructions = [] {
    InstructionSet set;
    for (auto addFamily :
         {addScalarOps, addControlOps, addIntegerOps, addFloatOps,
          addDivisionOps, addConversionOps, addCompareOps, addPackedOps,
          addLaneOps, addMatrixOps, addMemoryOps})
      addFamily(set);
    return set;
  }();
  return instructions;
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
