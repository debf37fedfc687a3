#include "device/emulator/grid.h"

#include "device/emulator/wave_start.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace shapefuzz::emulator {
namespace {

/// How many workgroups an interleaved run has at once.
constexpr uint64_t mostResidents = 4;
constexpr uint64_t defaultStepLimit = uint64_t{1} << 27;
constexpr uint64_t highestStepLimit = uint64_t{1} << 40;

/// How many steps the waves of one workgroup may take.
llvm::Expected<uint64_t> workgroupStepLimit() {
  constexpr const char *variable = "SHAPEFUZZ_EMULATOR_STEP_LIMIT";
  uint64_t limit = defaultStepLimit;
  if (const char *text = std::getenv(variable))
    if (!llvm::to_integer(text, limit, 10) || limit == 0 ||
        limit > highestStepLimit)
      return failure(DiagnosisKind::InvalidRequest,
                     llvm::formatv("{0} must be from 1 to {1}, not '{2}'",
                                   variable, highestStepLimit, text));
  return limit;
}

llvm::Error runWave(Wave &wave) {
  wave.run();
  return wave.state == Wave::State::Failed
             ? llvm::make_error<Failure>(wave.diagnosis)
             : llvm::Error::success();
}

/// Lets the waves go on if all are at the barrier. As on hardware, it does not
/// wait for those that have ended.
bool openBarrier(Workgroup &workgroup) {
  auto isAny = [&](Wave::State state) {
    return llvm::any_of(workgroup.waves,
                        [&](const auto &wave) { return wave->state == state; });
  };
  if (isAny(Wave::State::Running) || !isAny(Wave::State::AtBarrier))
    return false;
  for (std::unique_ptr<Wave> &wave : workgroup.waves)
    if (wave->state == Wave::State::AtBarrier)
      wave->state = Wave::State::Running;
  return true;
}

/// Runs the waves in turn, from barrier to barrier.
llvm::Error runInTurn(Workgroup &workgroup) {
  const Order &order = workgroup.launch.order;
  Clock &clock = workgroup.launch.memory.clock;
  if (order.findsRaces())
    clock.workgroup = clock.phaseEnd;
  workgroup.shared->forgetAccesses();
  do {
    // Each stamp costs a step, so that a launch cannot use them all.
    Stamp stamps = order.findsRaces() ? workgroup.waves.size() + 1 : 0;
    workgroup.stepsLeft -= stamps;
    clock.phase = std::exchange(clock.phaseEnd, clock.phaseEnd + stamps);
    auto turnTo = [&](const Wave &wave) {
      clock.now = clock.phase + (stamps ? 1 + wave.index : 0);
    };
    for (std::unique_ptr<Wave> &wave : workgroup.waves)
      if (turnTo(*wave); order.findsRaces())
        wave->inFlight.carryOver();
    for (std::unique_ptr<Wave> &wave :
         llvm::reverse_conditionally(workgroup.waves, order.isReversed))
      if (turnTo(*wave); llvm::Error error = runWave(*wave))
        return error;
  } while (openBarrier(workgroup));
  return llvm::Error::success();
}

/// Runs any wave that can, for a few contended accesses at a time.
llvm::Error runInterleaved(llvm::ArrayRef<Workgroup *> workgroups,
                           std::minstd_rand &random) {
  unsigned longestTurn = 1U << random() % 4;
  std::vector<Wave *> ready;
  for (;; ready.clear()) {
    for (Workgroup *workgroup : workgroups) {
      openBarrier(*workgroup);
      for (std::unique_ptr<Wave> &wave : workgroup->waves)
        if (wave->state == Wave::State::Running)
          ready.push_back(wave.get());
    }
    if (ready.empty())
      return llvm::Error::success();
    Wave &wave = *ready[random() % ready.size()];
    wave.turn = 1 + random() % longestTurn;
    if (llvm::Error error = runWave(wave))
      return error;
  }
}

} // namespace

llvm::Error Grid::addWorkgroup() {
  const Kernel &kernel = launch.kernel;
  Workgroup &workgroup = residents.emplace_back(
      Workgroup{launch, Region::create(sharedBytes(kernel, dispatch))});
  unsigned lanes = kernel.waveSize();
  for (auto &waves = workgroup.waves;
       waves.size() * lanes < threadCount(dispatch);) {
    waves.push_back(std::make_unique<Wave>(
        workgroup, waves.size(), Region::create(scratchBytes(kernel) * lanes)));
    if (!workgroup.shared || !waves.back()->scratch)
      return failure(DiagnosisKind::Unsupported,
                     "the emulator has no room for " + kernel.name);
  }
  return llvm::Error::success();
}

uint64_t Grid::size() const {
  auto [x, y, z] = dispatch.blocks;
  return dispatch.sample.empty()
             ? llvm::SaturatingMultiply<uint64_t>(uint64_t{x} * y, z)
             : dispatch.sample.size();
}

std::array<uint32_t, 3> Grid::idOf(uint64_t number) const {
  if (launch.order.isReversed)
    number = size() - 1 - number;
  if (!dispatch.sample.empty())
    return dispatch.sample[number];
  std::array<uint32_t, 3> id = {};
  for (auto [coordinate, count] : llvm::zip(id, dispatch.blocks))
    coordinate = std::exchange(number, number / count) % count;
  return id;
}

llvm::Error Grid::run() {
  llvm::Expected<uint64_t> stepLimit = workgroupStepLimit();
  if (!stepLimit)
    return stepLimit.takeError();
  unsigned seed = launch.order.interleaving;
  uint64_t atOnce = seed ? std::min(mostResidents, size()) : 1;
  while (residents.size() < atOnce)
    if (llvm::Error error = addWorkgroup())
      return error;

  launch.memory.beginLaunch();
  std::minstd_rand random(seed);
  // A launch that is merely huge is too much for the emulator, but no hang.
  uint64_t launchStepLimit = 8 * std::max(defaultStepLimit, *stepLimit);
  steps = 0;
  for (uint64_t number = 0; number < size();) {
    if (steps > launchStepLimit)
      return failure(
          DiagnosisKind::Unsupported,
          llvm::formatv(
              "the launch of {0} is too large to emulate: over {1} steps",
              launch.kernel.name, launchStepLimit));
    llvm::SmallVector<Workgroup *, mostResidents> running;
    while (running.size() < atOnce && number < size()) {
      Workgroup &workgroup = *running.emplace_back(&residents[running.size()]);
      workgroup.id = idOf(number++);
      workgroup.stepsLeft = *stepLimit;
      workgroup.shared->reset();
      for (std::unique_ptr<Wave> &wave : workgroup.waves)
        startWave(*wave, dispatch, launchData);
    }
    if (llvm::Error error = seed ? runInterleaved(running, random)
                                 : runInTurn(*running.front()))
      return error;
    for (const Workgroup *workgroup : running)
      steps += *stepLimit - workgroup->stepsLeft;
  }
  return llvm::Error::success();
}

} // namespace shapefuzz::emulator
