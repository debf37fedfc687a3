#include "device/emulator/in_flight.h"

#include "device/emulator/wave.h"

namespace shapefuzz::emulator {

void InFlight::reset() {
  for (Queue &queue : queues) {
    queue.completed = queue.issued;
    queue.flights.clear();
  }
  awaitsAny = hasSignalled = false;
  loadsToShared = 0;
  crossing.clear();
}

void InFlight::count(Counter counter) {
  // An instruction stalls while its counter is full.
  unsigned capacity =
      isCdna(wave.registers.chip) && counter >= Counter::Shared ? 15 : 63;
  Queue &queue = queueOf(counter);
  if (++queue.issued - queue.completed > capacity)
    completeAllBut(queue, capacity);
}

void InFlight::issue(const Instruction &instruction) {
  count(*instruction.counter);
  if (instruction.isFlat)
    count(Counter::Shared);
  if (instruction.compute)
    expect(instruction, *instruction.counter, instruction.operands[0], {},
           wave.registers.active());
}

void InFlight::expect(const Instruction &load, Counter counter,
                      const Operand &result, Field field, LaneMask lanes) {
  Queue &queue = queueOf(counter);
  std::fill_n(&awaited[result.isVector()][result.index], result.count,
              Awaited{&load, queue.issued, lanes, field.mask(), counter});
  queue.latestLoad = queue.issued;
  awaitsAny = true;
}

void InFlight::findEarlyUses(const Instruction &instruction,
                             llvm::SmallVectorImpl<EarlyUse> &uses) const {
  for (const Instruction &part : instruction.parts)
    findEarlyUses(part, uses);
  for (unsigned position = 0; position < instruction.operandCount; ++position) {
    const Operand &operand = instruction.operands[position];
    for (unsigned index = operand.index; index < operand.index + operand.count;
         ++index) {
      const Awaited &entry = awaited[operand.isVector()][index];
      if (entry.ticket <= queueOf(entry.counter).completed ||
          !(entry.bits & operand.field.mask()))
        continue;
      // Before gfx12, loads of one kind write their registers in order.
      bool isInOrder =
          position == 0 && instruction.loads &&
          instruction.counter == entry.counter && operand.isVector() &&
          (entry.counter == Counter::Shared ||
           architectureOf(wave.registers.chip) != Architecture::Rdna4);
      if (!isInOrder)
        uses.push_back({operand.isVector(), index, entry});
    }
  }
}

/// A wave sees its own accesses to an address in their order, except a load
/// into LDS.
void InFlight::keepOwnOrder(const MemoryAccess &access) {
  Interval extent = access.extent();
  for (Queue &queue : queues) {
    uint64_t last = 0;
    for (const auto &[earlier, ticket] : queue.flights) {
      if ((!earlier.writes() && !access.writes()) ||
          !earlier.extent().overlaps(extent))
        continue;
      if (earlier.loadsToShared() && !access.loadsToShared())
        wave.suspect(Doubt::Wait, "LDS is used with no wait for `" +
                                      earlier.instruction.text + "`");
      else if (wave.launch().order.isLate)
        last = ticket;
    }
    land(queue, last);
  }
}

void InFlight::start(MemoryAccess &access) {
  bool isLate = wave.launch().order.isLate;
  // A store reads its registers now, before an earlier load lands in them.
  if (isLate)
    access.holdData();
  if (isLate || (loadsToShared && access.isToShared()))
    keepOwnOrder(access);
  Queue &queue = queueOf(access.counter());
  if (!access.mayBeOvertaken()) {
    if (isLate && !access.instruction.toShared)
      land(queue, queue.issued);
    return access.complete();
  }
  if (!isLate)
    access.complete();
  queue.flights.push_back({access, queue.issued});
  loadsToShared += access.loadsToShared();
}

void InFlight::land(Queue &queue, uint64_t ticket) {
  for (; !queue.flights.empty() && queue.flights.front().ticket <= ticket;
       queue.flights.pop_front()) {
    MemoryAccess &access = queue.flights.front().access;
    loadsToShared -= access.loadsToShared();
    if (wave.launch().order.isLate)
      access.complete();
    else if (hasSignalled)
      crossing.push_back(access);
  }
}

void InFlight::completeAllBut(Queue &queue, unsigned latest) {
  if (queue.issued - queue.completed <= latest)
    return;
  queue.completed = queue.issued - latest;
  land(queue, queue.completed);
  awaitsAny = llvm::any_of(queues, [](const Queue &each) {
    return each.latestLoad > each.completed;
  });
}

void InFlight::wait(Counter counter, unsigned allowed) {
  // Scalar loads return in any order.
  if (counter != Counter::Scalar || allowed == 0)
    completeAllBut(queueOf(counter), allowed);
}

void InFlight::completeAll() {
  for (Queue &queue : queues)
    completeAllBut(queue, 0);
}

void InFlight::carryOver() {
  for (Queue &queue : queues)
    for (Flight &flight : queue.flights)
      flight.access.carryOver();
  for (MemoryAccess &access : crossing)
    access.carryOver();
  crossing.clear();
}

} // namespace shapefuzz::emulator
