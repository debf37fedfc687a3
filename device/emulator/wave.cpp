#include "device/emulator/wave.h"

#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::emulator {

void Wave::restart() {
  state = State::Running;
  twin.reset();
  scratch->reset();
  inFlight.reset();
  turn = 1;
  current = nullptr;

  // The descriptor counts vector registers, of both kinds, in at most eights.
  unsigned used =
      8 *
      (1 + AMDHSA_BITS_GET(
               launch().kernel.descriptor.compute_pgm_rsrc1,
               llvm::amdhsa::COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT));
  used = std::min<unsigned>(used, Registers::firstAccumulator);
  for (unsigned first : {0U, unsigned{Registers::firstAccumulator}})
    std::memset(&registers.vectors[first], uninitialisedByte,
                used * sizeof(Lanes));
  std::memset(registers.scalars.data(), uninitialisedByte,
              Registers::exec * sizeof(uint32_t));
}

inline void Wave::execute(const Instruction &instruction) {
  if (instruction.counter)
    inFlight.issue(instruction);
  if (instruction.perform)
    instruction.perform(*this, instruction);
  else if (twin)
    computeWithTwin(instruction);
  else
    instruction.compute(registers, instruction);
}

/// In a late run the instruction finds garbage in those registers, and the
/// loads complete right after it.
void Wave::executeEarly(const Instruction &instruction,
                        llvm::ArrayRef<InFlight::EarlyUse> uses) {
  suspect(Doubt::Wait, "a register is used with no wait for `" +
                           uses.front().awaited.load->text + "`");
  const Order &order = launch().order;
  if (!order.isLate)
    return execute(instruction);
  struct Saved {
    uint32_t *dword;
    uint32_t bits;
    uint32_t value;
  };
  std::vector<Saved> saved;
  withEachRegisters([&](Registers &each) {
    for (const auto &[isVector, at, awaited] : uses)
      forEachLane(isVector ? awaited.lanes : 1, [&](unsigned lane) {
        uint32_t &dword = isVector ? each.vectors[at][lane] : each.scalars[at];
        saved.push_back({&dword, awaited.bits, dword});
      });
  });
  uint32_t garbage = 0x01010101U * (order.isReversed ? twinUninitialisedByte
                                                     : uninitialisedByte);
  for (auto [dword, bits, value] : saved)
    *dword = (*dword & ~bits) | (garbage & bits);
  bool hadTwin = twin != nullptr;
  execute(instruction);
  for (auto [dword, bits, value] : saved)
    *dword = (*dword & ~bits) | (value & bits);
  // A twin that the instruction made has copied the garbage.
  for (const auto &[isVector, at, awaited] : uses)
    if (twin && !hadTwin && isVector)
      twin->vectors[at] = registers.vectors[at];
}

void Wave::run() {
  llvm::SmallVector<InFlight::EarlyUse, 4> uses;
  while (state == State::Running && turn > 0) {
    const Instruction *instruction =
        launch().module.fetch(registers.pc, registers.waveSize);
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
    if (inFlight.awaitsRegisters())
      inFlight.findEarlyUses(*instruction, uses);
    if (uses.empty())
      execute(*instruction);
    else
      executeEarly(*instruction, std::exchange(uses, {}));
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
  std::string place = launch().kernel.name;
  if (current)
    place = llvm::formatv("`{0}` at {1}+{2:x}", current->text, place,
                          currentPc - launch().module.address() -
                              launch().kernel.entry);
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

void Wave::suspect(Doubt doubt, const llvm::Twine &what,
                   std::optional<unsigned> lane,
                   std::optional<uint64_t> address) {
  if (!launch().has(doubt))
    launch().suspicions.push_back(
        {doubt,
         diagnose(doubt == Doubt::Garbage ? DiagnosisKind::UninitialisedUse
                                          : DiagnosisKind::Race,
                  what, lane, address)});
}

void Wave::suspectUninitialised(llvm::StringRef use,
                                std::optional<unsigned> lane,
                                std::optional<uint64_t> address) {
  if (launch().has(Doubt::Garbage))
    return;
  Origin origin = originOfOperands(*current);
  suspect(Doubt::Garbage, "uninitialised data reaches " + use, lane, address);
  launch().suspicions.back().diagnosis.message +=
      "; " + launch().memory.describe(
                 origin == Origin::Initialised ? latestOrigin : origin);
}

} // namespace shapefuzz::emulator
