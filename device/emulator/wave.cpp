#include "device/emulator/wave.h"

#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::emulator {

void Wave::restart() {
  state = State::Running;
  twin.reset();
  scratch->reset();
  current = nullptr;

  // The descriptor counts vector registers, of both kinds, in at most eights.
  unsigned used =
      8 *
      (1 + AMDHSA_BITS_GET(
               workgroup.kernel.descriptor.compute_pgm_rsrc1,
               llvm::amdhsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT));
  used = std::min<unsigned>(used, Registers::firstAccumulator);
  for (unsigned first : {0U, unsigned{Registers::firstAccumulator}})
    std::memset(&registers.vectors[first], uninitialisedByte,
                used * sizeof(Lanes));
  std::memset(registers.scalars.data(), uninitialisedByte,
              Registers::exec * sizeof(uint32_t));
}

void Wave::run() {
  while (state == State::Running) {
    const Instruction *instruction =
        workgroup.module.fetch(registers.pc, registers.waveSize);
    if (!instruction)
      return fail(
          DiagnosisKind::MemoryFault,
          llvm::formatv("control goes to address {0:x}, outside the code",
                        registers.pc),
          std::nullopt, registers.pc);
    current = instruction;
    currentPc = registers.pc;
    if (workgroup.stepsLeft <= 0)
      return fail(DiagnosisKind::Hang,
                  "the workgroup is still running at the step limit");
    workgroup.stepsLeft -= instruction->steps;

    registers.pc += instruction->size;
    if (instruction->perform)
      instruction->perform(*this, *instruction);
    else if (twin)
      computeWithTwin(*instruction);
    else
      instruction->compute(registers, *instruction);
  }
}

void Wave::ensureTwin() {
  if (!twin)
    twin = std::make_unique<Registers>(registers);
}

Origin Wave::originOfOperands(const Instruction &instruction) {
  for (const Instruction &part : instruction.parts)
    if (Origin origin = originOfOperands(part); origin != Origin::Initialised)
      return origin;
  // Sources first, though a store or an accumulation reads operand 0 too.
  for (const Operand &operand : llvm::reverse(instruction.operands))
    for (unsigned part = 0; part < operand.count; ++part) {
      unsigned at = operand.index + part;
      if (operand.isVector() ? registers.vectors[at] != twin->vectors[at]
                             : registers.scalars[at] != twin->scalars[at])
        return originOf(operand, part) >= Origin::FirstRead
                   ? originOf(operand, part)
                   : latestOrigin;
    }
  return Origin::Initialised;
}

void Wave::computeWithTwin(const Instruction &instruction) {
  Origin origin = originOfOperands(instruction);
  twin->pc = registers.pc;
  instruction.compute(registers, instruction);
  instruction.compute(*twin, instruction);

  if (origin != Origin::Initialised) {
    latestOrigin = origin;
    auto mark = [&](const Instruction &writer) {
      std::fill_n(&originOf(writer.operands[0]), writer.operands[0].count,
                  origin);
    };
    mark(instruction);
    llvm::for_each(instruction.parts, mark);
  }
  if (LaneMask lanes = registers.active() ^ twin->active())
    suspectUninitialised("a branch", std::countr_zero(lanes));
  else if (registers.pc != twin->pc)
    suspectUninitialised("a branch", std::nullopt);
  twin->setMask(Registers::exec, registers.active());
}

std::string Wave::describePlace(std::optional<unsigned> lane) const {
  std::string place = workgroup.kernel.name;
  if (current)
    place = llvm::formatv("`{0}` at {1}+{2:x}", current->text, place,
                          currentPc - workgroup.module.address() -
                              workgroup.kernel.entry);
  place +=
      llvm::formatv(", workgroup ({0}, {1}, {2}), wave {3}", workgroup.id[0],
                    workgroup.id[1], workgroup.id[2], index);
  return lane ? place + ", lane " + std::to_string(*lane) : place;
}

Diagnosis Wave::diagnose(DiagnosisKind kind, const llvm::Twine &what,
                         std::optional<unsigned> lane,
                         std::optional<uint64_t> address) const {
  return {.kind = kind,
          .message = (what + ": " + describePlace(lane)).str(),
          .instruction = current ? current->text : "",
          .lane = lane,
          .address = address};
}

void Wave::fail(DiagnosisKind kind, const llvm::Twine &what,
                std::optional<unsigned> lane, std::optional<uint64_t> address) {
  if (std::exchange(state, State::Failed) != State::Failed)
    diagnosis = diagnose(kind, what, lane, address);
}

void Wave::suspect(DiagnosisKind kind, const llvm::Twine &what,
                   std::optional<unsigned> lane,
                   std::optional<uint64_t> address) {
  if (!workgroup.suspicion)
    workgroup.suspicion = diagnose(kind, what, lane, address);
}

void Wave::suspectUninitialised(llvm::StringRef use,
                                std::optional<unsigned> lane,
                                std::optional<uint64_t> address) {
  if (workgroup.suspicion)
    return;
  Origin origin = originOfOperands(*current);
  workgroup.suspicion =
      diagnose(DiagnosisKind::UninitialisedUse,
               "uninitialised data reaches " + use, lane, address);
  workgroup.suspicion->message +=
      "; " + workgroup.memory.describe(
                 origin == Origin::Initialised ? latestOrigin : origin);
}

} // namespace shapefuzz::emulator
