#include "fuzz/workers/watchdog.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

namespace shapefuzz {

struct Watchdog::Activity {
  Phase phase = Phase::Idle;
  size_t step = 0;
  std::array<char, 512> pattern = {};
};

namespace {

/// Our own parts limit their work by counting; this only catches their bugs.
constexpr std::chrono::seconds kOwnLimit{300};
/// A process that sleeps for ever uses no processor time.
constexpr unsigned kWallTimeFactor = 20;

const char *describe(Phase phase) {
  switch (phase) {
  case Phase::Idle:
    return "between two tasks";
  case Phase::Generating:
    return "in the generator";
  case Phase::Compiling:
    return "in the compiler";
  case Phase::Interpreting:
    return "in the interpreter";
  case Phase::Proving:
    return "in the prover";
  case Phase::Emulating:
    return "while running on the emulator";
  case Phase::OnHardware:
    return "while running on the GPU";
  }
  llvm_unreachable("not a phase");
}

} // namespace

Watchdog::Watchdog(std::chrono::seconds passLimit) : limit(passLimit) {
  void *memory = mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    llvm::report_bad_alloc_error("no shared memory for a worker");
  activity = new (memory) Activity;
}

Watchdog::~Watchdog() { munmap(activity, sizeof(Activity)); }

void Watchdog::enter(Phase phase, size_t step) {
  *activity = {phase, step};
  if (limit == kNoLimit)
    return;

  time_t seconds = 0;
  if (phase != Phase::Idle)
    seconds =
        (phase == Phase::Compiling || phase == Phase::OnHardware ? limit
                                                                 : kOwnLimit)
            .count();
  itimerval timer = {.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  alarm(seconds * kWallTimeFactor);
}

void Watchdog::notePattern(llvm::StringRef name) {
  *llvm::copy(name.take_front(activity->pattern.size() - 1),
              activity->pattern.begin()) = '\0';
}

Phase Watchdog::phase() const { return activity->phase; }
size_t Watchdog::step() const { return activity->step; }
std::string Watchdog::pattern() const { return activity->pattern.data(); }

VerdictError Watchdog::explain(const Death &death) const {
  bool timedOut = death.signal == SIGPROF || death.signal == SIGALRM;
  if (timedOut && (phase() == Phase::Compiling || phase() == Phase::OnHardware))
    return {Verdict::Hang,
            "no end after " + std::to_string(limit.count()) + " s"};
  // These come from outside, and say nothing about the compiler.
  bool killed = death.signal == SIGKILL || death.signal == SIGTERM ||
                death.signal == SIGINT;
  if (phase() == Phase::Compiling && !killed)
    return {Verdict::Crash, death.str()};
  // The HIP runtime aborts the process when a kernel faults.
  if (phase() == Phase::OnHardware &&
      llvm::StringRef(death.lastWords).contains("Memory access fault"))
    return {Verdict::MemoryFault, death.lastWords};
  return {Verdict::ToolError, std::string("a worker died ") +
                                  describe(phase()) + ": " +
                                  (timedOut ? "out of time" : death.str())};
}

} // namespace shapefuzz
