// Floats in scalar registers. Each instruction is its vector namesake on one
// lane.

#include "device/emulator/lanewise.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz::emulator {
namespace {

/// Gives what `compute` leaves in EXEC.
LaneMask computeOnOneLane(const Compute &compute, Registers &registers,
                          const Instruction &instruction) {
  LaneMask active = registers.active();
  registers.setMask(Registers::exec, 1);
  compute(registers, instruction);
  LaneMask left = registers.active();
  registers.setMask(Registers::exec, active);
  return left;
}

/// The vector instruction writes the vector register of its operand's number.
Semantics withScalarResult(Semantics semantics) {
  semantics.compute = [compute =
                           semantics.compute](Registers &registers,
                                              const Instruction &instruction) {
    unsigned index = instruction.operands[0].index;
    uint32_t &borrowed = registers.vectors[index][0];
    uint32_t saved = std::exchange(borrowed, 0);
    computeOnOneLane(compute, registers, instruction);
    registers.scalars[index] = std::exchange(borrowed, saved);
  };
  return semantics;
}

} // namespace

void addScalarFloatOps(InstructionSet &set) {
  auto addAll = [&](llvm::StringRef prefix, llvm::StringRef stems,
                    llvm::StringRef type) {
    for (llvm::StringRef stem : llvm::split(stems, ' '))
      set.add((prefix + stem + type).str(),
              withScalarResult(*set.find(("v_" + stem + type).str())));
  };
  for (llvm::StringRef type : {"_f16", "_f32"}) {
    addAll("s_",
           "add sub mul min max min_num max_num minimum maximum fmac fmaak "
           "fmamk ceil floor trunc rndne",
           type);
    addAll("v_s_", "exp log rcp rsq sqrt", type);
    for (llvm::StringRef predicate :
         llvm::split("lt eq le gt lg ge o u nge nlg ngt nle neq nlt", ' '))
      set.add(
          ("s_cmp_" + predicate + type).str(),
          {.compute =
               [compare =
                    set.find(("v_cmpx_" + predicate + type).str())->compute](
                   Registers &registers, const Instruction &instruction) {
                 registers.scc =
                     computeOnOneLane(compare, registers, instruction);
               }});
  }
  addAll("s_",
         "cvt_f32_i32 cvt_f32_u32 cvt_i32_f32 cvt_u32_f32 cvt_f16_f32 "
         "cvt_f32_f16 cvt_pk_rtz_f16_f32",
         "");
  set.add("s_cvt_hi_f32_f16", withScalarResult(lanewise([](uint32_t a) {
            return halfToFloat(a >> 16);
          })));
}

} // namespace shapefuzz::emulator
