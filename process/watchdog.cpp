#include "process/watchdog.h"

#include "process/gpu_fault.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

namespace shapefuzz {

struct WatchedChild::Activity {
  std::chrono::milliseconds passLimit{};
  Phase phase = Phase::Idle;
  size_t step = 0;
  std::array<char, 512> pattern = {};
};

namespace {

/// Our own parts limit their work by counting; this only catches their bugs.
constexpr std::chrono::seconds kOwnLimit{300};
/// A process that sleeps for ever uses no processor time.
constexpr unsigned kWallTimeFactor = 20;

/// That of this process.
WatchedChild::Activity *own = nullptr;

std::shared_ptr<WatchedChild::Activity>
shareActivity(std::chrono::milliseconds passLimit) {
  constexpr size_t kSize = sizeof(WatchedChild::Activity);
  void *memory = mmap(nullptr, kSize, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    llvm::report_bad_alloc_error("no shared memory for a worker");
  return {new (memory) WatchedChild::Activity{passLimit},
          [](void *shared) { munmap(shared, kSize); }};
}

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

void enterPhase(Phase phase, size_t step) {
  if (!own)
    return;
  *own = {own->passLimit, phase, step};
  std::chrono::milliseconds limit = kOwnLimit;
  if (phase == Phase::Idle)
    limit = {};
  else if (phase == Phase::Compiling || phase == Phase::OnHardware)
    limit = own->passLimit;
  itimerval timer = {
      .it_value = {limit.count() / 1000, limit.count() % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  alarm(std::chrono::ceil<std::chrono::seconds>(limit).count() *
        kWallTimeFactor);
}

std::string notePattern(llvm::StringRef name) {
  if (!own)
    return "";
  std::string before = own->pattern.data();
  *llvm::copy(name.take_front(own->pattern.size() - 1), own->pattern.begin()) =
      '\0';
  return before;
}

VerdictError ChildRecord::explain() const {
  if (death.timedOut() &&
      (phase == Phase::Compiling || phase == Phase::OnHardware))
    return {Verdict::Hang,
            "no end after " + std::to_string(limit.count() / 1000) + " s"};
  if (phase == Phase::Compiling && !death.wasKilled())
    return {Verdict::Crash, death.str(), death.frames};
  // The HIP runtime aborts the process when a kernel faults.
  if (std::optional<VerdictError> fault = findGpuFault(printed);
      fault && phase == Phase::OnHardware)
    return *fault;
  return {Verdict::ToolError,
          std::string("a worker died ") + describe(phase) + ": " +
              (death.timedOut() ? "out of time" : death.str())};
}

WatchedChild::WatchedChild(std::chrono::milliseconds passLimit,
                           llvm::function_ref<void(Channel)> body)
    : activity(shareActivity(passLimit)), child([&](Channel parent) {
        own = activity.get();
        body(parent);
      }) {}

ChildRecord WatchedChild::finish() {
  ChildRecord record{.limit = activity->passLimit};
  while (std::optional<std::string> message = child.channel().receive())
    record.messages.push_back(std::move(*message));
  record.death = child.reap();
  record.printed = child.printed();
  record.phase = activity->phase;
  if (record.phase == Phase::Compiling)
    record.step = activity->step;
  if (activity->pattern.front())
    record.pattern = activity->pattern.data();
  return record;
}

ChildRecord runLimited(std::chrono::milliseconds limit,
                       llvm::function_ref<void(Channel)> body) {
  return WatchedChild(limit,
                      [&](Channel parent) {
                        // It may call `exit`, which must not run the parent's
                        // handlers.
                        on_exit([](int status, void *) { _exit(status); },
                                nullptr);
                        enterPhase(Phase::Compiling);
                        body(parent);
                      })
      .finish();
}

} // namespace shapefuzz
