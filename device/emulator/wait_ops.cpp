// Waiting for memory, and for other waves.

#include "device/emulator/instruction_set.h"
#include "device/emulator/wave.h"

namespace shapefuzz::emulator {
namespace {

/// A count of the last operand is for each of `counters`, and the one in its
/// upper byte for `upper`.
Semantics waitFor(const std::vector<Counter> &counters,
                  std::optional<Counter> upper = std::nullopt) {
  return {.perform = [=](Wave &wave, const Instruction &instruction) {
    uint64_t counts =
        instruction.operands[std::max(instruction.operandCount - 1, 0)].bits;
    for (Counter counter : counters)
      wave.inFlight.wait(counter, counts & 0x3f);
    if (upper)
      wave.inFlight.wait(*upper, counts >> 8 & 0x3f);
  }};
}

bool isWorkgroupBarrier(Wave &wave, const Instruction &instruction) {
  bool is = static_cast<int16_t>(instruction.operands[0].bits) == -1;
  if (!is)
    wave.fail(DiagnosisKind::Unsupported,
              "the emulator has only the workgroup's barrier");
  return is;
}

// Waves may be held at either half of a split barrier. Mostly they are held at
// the second, and what they do between the two counts on both sides. Where
// operations complete late, they are held at the first.

void signal(Wave &wave, const Instruction &instruction) {
  if (!isWorkgroupBarrier(wave, instruction))
    return;
  wave.inFlight.hasSignalled = true;
  if (wave.launch().order.isLate)
    wave.state = Wave::State::AtBarrier;
}

void awaitSignals(Wave &wave, const Instruction &instruction) {
  if (!isWorkgroupBarrier(wave, instruction))
    return;
  if (!std::exchange(wave.inFlight.hasSignalled, false) &&
      wave.workgroup.waves.size() > 1)
    wave.fail(DiagnosisKind::Hang,
              "the wave waits at a barrier that it has not signalled");
  else if (!wave.launch().order.isLate)
    wave.state = Wave::State::AtBarrier;
}

} // namespace

void addWaitOps(InstructionSet &set) {
  using enum Counter;
  set.add("s_waitcnt",
          performing([](Wave &wave, const Instruction &instruction) {
            for (auto [counter, count] :
                 llvm::zip(allCounters, instruction.allowed))
              if (count)
                wave.inFlight.wait(counter, *count);
          }));
  set.add("s_wait_idle", waitFor({Load, Store, Shared, Scalar}));
  set.add("s_waitcnt_vmcnt s_wait_loadcnt", waitFor({Load}));
  set.add("s_waitcnt_vscnt s_wait_storecnt", waitFor({Store}));
  set.add("s_waitcnt_lgkmcnt", waitFor({Shared, Scalar}));
  set.add("s_wait_dscnt", waitFor({Shared}));
  set.add("s_wait_kmcnt", waitFor({Scalar}));
  set.add("s_wait_loadcnt_dscnt", waitFor({Shared}, Load));
  set.add("s_wait_storecnt_dscnt", waitFor({Shared}, Store));

  set.add("s_barrier", performing([](Wave &wave, const Instruction &) {
            wave.state = Wave::State::AtBarrier;
          }));
  set.add("s_barrier_signal", performing(signal));
  set.add("s_barrier_wait", performing(awaitSignals));
}

} // namespace shapefuzz::emulator
