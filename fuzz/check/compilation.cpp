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

bool areEquivalent(Operation *one, Operation *other) {
  Timed timed(Work::Snapshots);
  return OperationEquivalence::isEquivalentTo(
      one, other, OperationEquivalence::IgnoreLocations);
}

bool hasAnchors(Operation *op, ArrayRef<std::string> anchors) {
  return anchors.empty() || llvm::any_of(op->getRegions(), [&](Region &region) {
           return llvm::any_of(region.getOps(), [&](Operation &inner) {
             return llvm::is_contained(
                        {inner.getName().getStringRef(), StringRef("any")},
                        anchors.front()) &&
                    hasAnchors(&inner, anchors.drop_front());
           });
         });
}

/// The function, the globals beside it, and the symbols that those name.
SmallVector<Operation *> closureOf(func::FuncOp function) {
  SetVector<Operation *> ops;
  ops.insert(function);
  for (Operation &op : *function->getBlock())
    if (StringRef name = op.getName().getStringRef();
        name.ends_with(".global") || name == "util.initializer")
      ops.insert(&op);
  // Most programs have nothing but the function.
  for (size_t next = 0;
       next < ops.size() && !llvm::hasSingleElement(*function->getBlock());
       ++next)
    ops[next]->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](SymbolRefAttr name) {
        if (Operation *symbol = SymbolTable::lookupSymbolIn(
                function->getParentOp(), name.getRootReference()))
          ops.insert(symbol);
      });
    });
  return ops.takeVector();
}

} // namespace

void countSteps(const Schedule &schedule, ArrayRef<StepEnd> ends,
                PassTable &passes) {
  for (auto [step, end] : llvm::zip(schedule.steps, ends)) {
    PassCounts &counts = passes[step.pass];
    counts.ran |= end != StepEnd::NoAnchor;
    counts.declined |= end == StepEnd::Declined;
  }
}

std::optional<Judgement> findNothingRan(const Schedule &schedule,
                                        ArrayRef<StepEnd> ends) {
  if (ends.empty() || llvm::is_contained(ends, StepEnd::Succeeded) ||
      llvm::is_contained(ends, StepEnd::Failed))
    return std::nullopt;
  const Step &first = schedule.steps.front();
  return Judgement{.verdict = Verdict::Unsupported,
                   .message =
                       "nothing was tested: " +
                       (ends.front() == StepEnd::Declined
                            ? first.pass + " failed"
                            : "the program has no " +
                                  llvm::join(first.anchors, " with a ") +
                                  " for " + first.pass + " to run on") +
                       (ends.size() > 1 ? ", and no later pass succeeded" : ""),
                   .nothingRan = true};
}

bool changesFunction(ModuleOp before, ModuleOp after, StringRef function) {
  func::FuncOp one = lookupFunction(before, function);
  func::FuncOp other = lookupFunction(after, function);
  return !one || !other ||
         !llvm::equal(closureOf(one), closureOf(other), areEquivalent);
}

Compilation compile(const Workbench &bench, ModuleOp original,
                    const Schedule &schedule,
                    std::optional<size_t> isolatedStep, FiredPatterns *fired) {
  Compilation compilation{original};
  Program working = original.clone();
  for (auto [index, step] : llvm::enumerate(schedule.steps)) {
    StepEnd &end = compilation.ends.emplace_back(
        hasAnchors(*working, step.anchors) ? StepEnd::Succeeded
                                           : StepEnd::NoAnchor);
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
      end = StepEnd::Failed;
      compilation.failure = {index, std::move(result)};
      break;
    }
    end = StepEnd::Declined;
    compilation.declined.push_back(step.pass + ": " + result.message);
    // The later steps of a pipeline count on this one.
    if (!schedule.pipeline.empty())
      break;
    working = compilation.last().clone();
  }
  return compilation;
}

} // namespace shapefuzz
