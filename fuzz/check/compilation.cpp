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
  if (error)
    return judgementOf(std::move(error));
  if (llvm::Error error = verifyProgram(*program))
    return judgementOf(std::move(error));
  return {};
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

    if (result.verdict == Verdict::Pass) {
      Timed timed(Work::Snapshots);
      if (!OperationEquivalence::isEquivalentTo(
              *working, compilation.last(),
              OperationEquivalence::IgnoreLocations))
        compilation.snapshots.push_back({index, working->clone()});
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
