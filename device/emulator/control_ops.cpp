#include "device/emulator/bit_functions.h"
#include "device/emulator/instruction_set.h"
#include "device/emulator/wave.h"

namespace shapefuzz::emulator {
namespace {

template <typename Condition>
Semantics branchIf(Condition) {
  return computing([](Registers &registers, const Instruction &branch) {
    if (Condition()(registers))
      registers.pc +=
          4 * int64_t{static_cast<int16_t>(branch.operands[0].bits)};
  });
}

void addBranches(InstructionSet &set) {
  using R = const Registers &;
  set.add("s_branch", branchIf([](R) { return true; }));
  set.add("s_cbranch_scc0", branchIf([](R r) { return !r.scc; }));
  set.add("s_cbranch_scc1", branchIf([](R r) { return r.scc; }));
  set.add("s_cbranch_vccz",
          branchIf([](R r) { return r.mask(Registers::vcc) == 0; }));
  set.add("s_cbranch_vccnz",
          branchIf([](R r) { return r.mask(Registers::vcc) != 0; }));
  set.add("s_cbranch_execz", branchIf([](R r) { return r.active() == 0; }));
  set.add("s_cbranch_execnz", branchIf([](R r) { return r.active() != 0; }));
  set.add("s_getpc_b64",
          computing([](Registers &registers, const Instruction &get) {
            registers.setPair(get.operands[0].index, registers.pc);
          }));
  set.add("s_setpc_b64",
          computing([](Registers &registers, const Instruction &jump) {
            registers.pc = registers.uniform(jump.operands[0], Type::Uint64);
          }));
  set.add("s_swappc_b64",
          computing([](Registers &registers, const Instruction &call) {
            uint64_t target = registers.uniform(call.operands[1], Type::Uint64);
            registers.setPair(call.operands[0].index,
                              std::exchange(registers.pc, target));
          }));
}

/// A field of a hardware register, as `hwreg(...)` encodes it.
struct HardwareField {
  explicit HardwareField(uint64_t bits)
      : isMode((bits & 63) == 1), offset(bits >> 6 & 31),
        width((bits >> 11 & 31) + 1) {}

  bool isMode;
  unsigned offset;
  unsigned width;
};

void setMode(Wave &wave, unsigned offset, unsigned width, uint32_t value) {
  uint32_t mask = makeField<uint64_t>(width, offset);
  wave.withEachRegisters([&](Registers &registers) {
    registers.mode = (registers.mode & ~mask) | (value << offset & mask);
  });
  if (wave.registers.mode & Registers::roundingModes)
    wave.fail(DiagnosisKind::Unsupported,
              "the emulator only rounds to nearest");
}

bool checkIsMode(Wave &wave, HardwareField field) {
  if (!field.isMode)
    wave.fail(DiagnosisKind::Unsupported,
              "the emulator has no hardware register but MODE");
  return field.isMode;
}

void addModes(InstructionSet &set) {
  set.add("s_round_mode",
          performing([](Wave &wave, const Instruction &instruction) {
            setMode(wave, 0, 4, instruction.operands[0].bits);
          }));
  set.add("s_denorm_mode",
          performing([](Wave &wave, const Instruction &instruction) {
            setMode(wave, 4, 4, instruction.operands[0].bits);
          }));
  set.add("s_setreg_b32 s_setreg_imm32_b32",
          performing([](Wave &wave, const Instruction &instruction) {
            HardwareField field(instruction.operands[0].bits);
            if (checkIsMode(wave, field))
              setMode(wave, field.offset, field.width,
                      wave.registers.dword(instruction.operands[1], 0));
          }));
  set.add("s_getreg_b32",
          performing([](Wave &wave, const Instruction &instruction) {
            HardwareField field(instruction.operands[1].bits);
            if (checkIsMode(wave, field))
              wave.withEachRegisters([&](Registers &registers) {
                registers.scalars[instruction.operands[0].index] =
                    extractField(registers.mode, field.offset, field.width);
              });
          }));
  // Only v_mov_b32 obeys the index; LLVM puts nothing else between these two.
  set.add("s_set_gpr_idx_on",
          computing([](Registers &registers, const Instruction &instruction) {
            registers.indexedOperands = instruction.operands[1].bits;
            registers.scalars[Registers::m0] =
                (registers.dword(instruction.operands[0], 0) & 0xff) |
                registers.indexedOperands << 12;
          }));
  set.add("s_set_gpr_idx_off",
          computing([](Registers &registers, const Instruction &) {
            registers.indexedOperands = 0;
          }));
}

} // namespace

void addControlOps(InstructionSet &set) {
  addBranches(set);
  addModes(set);
  set.add("s_endpgm", performing([](Wave &wave, const Instruction &) {
            wave.inFlight.completeAll();
            if (wave.state != Wave::State::Failed)
              wave.state = Wave::State::Ended;
          }));
  set.add("s_trap", performing([](Wave &wave, const Instruction &) {
            wave.fail(DiagnosisKind::Trap, "the kernel traps");
          }));

  // The emulator has no caches, and no ALU instruction overlaps another.
  Semantics nothing = performing([](Wave &, const Instruction &) {});
  nothing.ignoresOperands = true;
  set.add("s_nop v_nop s_sleep s_setprio s_sendmsg s_clause s_delay_alu "
          "s_set_inst_prefetch_distance s_prefetch_inst s_prefetch_inst_pc_rel "
          "s_prefetch_data s_icache_inv s_dcache_inv s_dcache_wb s_gl1_inv "
          "buffer_inv buffer_gl0_inv buffer_gl1_inv s_waitcnt_expcnt "
          "s_waitcnt_depctr s_wait_alu s_wait_expcnt s_wait_samplecnt "
          "s_wait_bvhcnt",
          nothing);
  nothing.counter = Counter::Load;
  set.add("global_inv buffer_wbl2 buffer_invl2 buffer_wbinvl1 "
          "buffer_wbinvl1_vol",
          nothing);
  nothing.counter = Counter::Store;
  set.add("global_wb global_wbinv", nothing);
  nothing.counter = Counter::Shared;
  set.add("ds_nop", nothing);
}

} // namespace shapefuzz::emulator
