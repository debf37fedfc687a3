#include "fuzz/check/step_trial.h"

#include "fuzz/check/reference.h"
#include "fuzz/check/rewrite_watcher.h"
#include "fuzz/workers/messages.h"

namespace shapefuzz {

using namespace mlir;

Judgement tryStep(const Workbench &bench, const Step &step, ModuleOp program,
                  std::chrono::seconds limit, Oracle oracle) {
  bench.watchdog.enter(Phase::Idle);
  Watchdog watchdog(limit);
  ChildProcess child([&](Channel parent) {
    bench.context.registerActionHandler(
        [&](function_ref<void()> transform, const tracing::Action &action) {
          std::string outer = watchdog.pattern();
          watchdog.notePattern(patternOf(action).value_or(outer));
          transform();
          watchdog.notePattern(outer);
        });
    watchdog.enter(Phase::Compiling);
    Program copy = program.clone();
    llvm::Error error = bench.target.apply(step, copy, limit);
    bool applied = !error;
    if (applied)
      error = verifyProgram(*copy);
    watchdog.enter(Phase::Interpreting);
    Judgement judgement;
    if (error)
      judgement = judgementOf(std::move(error));
    else if (oracle)
      judgement = oracle(*copy);
    parent.send(encode(judgement));
    // Printing broken IR may crash, so the verdict goes first.
    if (applied && isFinding(judgement.verdict))
      parent.send(printProgram(*copy));
  });
  if (std::optional<std::string> answer = child.channel().receive()) {
    auto judgement = decode<Judgement>(*answer);
    if (isFinding(judgement.verdict))
      judgement.after = child.channel().receive().value_or("");
    return judgement;
  }

  Death death = child.reap();
  Judgement judgement = judgementOf(watchdog.explain(death));
  if (judgement.verdict == Verdict::Crash)
    judgement.frames = death.frames;
  if (judgement.verdict == Verdict::Crash && !watchdog.pattern().empty())
    judgement.blame = Blame{.pattern = watchdog.pattern()};
  return judgement;
}

} // namespace shapefuzz
