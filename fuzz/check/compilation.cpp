#include "fuzz/check/compilation.h"

#include "core/time_sheet.h"
#include "fuzz/check/reference.h"
#include "fuzz/check/step_trial.h"
#include "mlir/IR/OperationSupport.h"

namespace shapefuzz {

using namespace mlir;

namespace {

Judgement runStep(const Workbench &bench, const Step &step, Program &program,
                  FiredPatterns *fired) {
  std::optional<PatternLog> log;
  if (fired)
    log.emplace(*program, *fired);
  llvm::Error error =
      bench.target.apply(step, program, bench.watchdog.passLimit());
  if (log && log->stoppedThePass()) {
    llvm::consumeError(std::move(error));
    return {Verdict::Hang, "its patterns do not converge"};
  }
  return error ? judgementOf(std::move(error)) : Judgement{};
}

bool areEquivalent(ModuleOp one, ModuleOp other) {
  Timed timed(Work::Snapshots);
  return OperationEquivalence::isEquivalentTo(
      one, other, OperationEquivalence::IgnoreLocations);
}

} // namespace

Compilation compile(const Workbench &bench, ModuleOp original,
                    const Schedule &schedule,
                    std::optional<size_t> isolatedStep, FiredPatterns *fired) {
  Compilation compilation{original};
  Program working = original.clone();
  for (auto [index, step] : llvm::enumerate(schedule.steps)) {
    Judgement result;
    if (index == isolatedStep)
      result =
          tryStep(bench, step, compilation.last(), bench.watchdog.passLimit());
    bench.watchdog.enter(Phase::Compiling, index);

    if (!llvm::is_contained({Verdict::Crash, Verdict::Hang, Verdict::InvalidIr},
                            result.verdict))
      result = runStep(bench, step, working, fired);

    // A pass that seems to change nothing may have corrupted an attribute in
    // place. Most steps of a pipeline are idle, so screening leaves that to the
    // next step that is not.
    bool mayPostpone = fired && !schedule.pipeline.empty() &&
                       index + 1 < schedule.steps.size();
    if (result.verdict == Verdict::Pass && mayPostpone &&
        areEquivalent(*working, compilation.last()))
      continue;
    if (result.verdict == Verdict::Pass)
      if (llvm::Error error = verifyProgram(*working))
        result = judgementOf(std::move(error));
    if (result.verdict == Verdict::Pass) {
      if (mayPostpone || !areEquivalent(*working, compilation.last())) {
        Timed timed(Work::Snapshots);
        compilation.snapshots.push_back({index, working->clone()});
      }
      continue;
    }
    // Destroying IR that a pass left broken may crash, which would hide what
    // the pass did.
    (void)working.release();
    if (result.verdict != Verdict::CompileFailure || bench.target.launcher()) {
      compilation.failure = {index, std::move(result)};
      break;
    }
    compilation.declined.push_back(step.pass + ": " + result.message);
    // The later steps of a pipeline count on this one.
    if (!schedule.pipeline.empty())
      break;
    working = compilation.last().clone();
  }
  return compilation;
}

} // namespace shapefuzz
