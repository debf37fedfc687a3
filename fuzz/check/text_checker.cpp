#include "fuzz/check/text_checker.h"

#include "fuzz/check/compilation.h"
#include "fuzz/check/disputes.h"
#include "fuzz/check/reference.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz {

using namespace mlir;

namespace {

class TextCheck {
public:
  TextCheck(const Workbench &bench, const Case &tested, std::string generic)
      : bench(bench), tested(tested), text(std::move(generic)),
        lastRight(text) {
    if (llvm::Error error = computeReference())
      judgement = judgementOf(std::move(error));
  }

  Outcome run() {
    std::vector<std::string> declined;
    std::vector<StepEnd> ends;
    for (auto [index, step] : llvm::enumerate(tested.schedule.steps)) {
      bench.watchdog.enter(Phase::Compiling, index);
      llvm::Expected<std::string> output =
          bench.target.applyToText(step, text, bench.watchdog.passLimit());
      if (output) {
        ends.push_back(hasAnchors(step) ? StepEnd::Succeeded
                                        : StepEnd::NoAnchor);
        judgeOutput(index, std::move(*output));
        if (!isFinding(judgement.verdict))
          continue;
        break;
      }
      Judgement failure = judgementOf(output.takeError());
      if (failure.verdict == Verdict::CompileFailure) {
        ends.push_back(StepEnd::Declined);
        declined.push_back(step.pass + ": " + failure.message);
        continue;
      }
      ends.push_back(StepEnd::Failed);
      judgement = std::move(failure);
      if (isFinding(judgement.verdict))
        blame(index, index, text);
      break;
    }
    if (!changed && judgement.verdict == Verdict::Unsupported &&
        !llvm::is_contained(ends, StepEnd::Failed))
      judgement = {Verdict::Pass, kUnchanged};
    judgement = findNothingRan(tested.schedule, ends).value_or(judgement);
    judgement.declined = std::move(declined);
    judgement.changed = changed;
    countSteps(tested.schedule, ends, passes);
    return {judgement, {.passes = passes}};
  }

private:
  bool hasAnchors(const Step &step) const {
    return llvm::all_of(step.anchors, [&](const std::string &anchor) {
      return anchor == "any" || StringRef(text).contains('"' + anchor + "\"(");
    });
  }

  llvm::Error computeReference() {
    bench.watchdog.enter(Phase::Interpreting);
    if (llvm::Error error =
            readIreeDump(text, bench.context).moveInto(original))
      return error;
    if (llvm::Error error =
            findFunction(*original, tested.function).moveInto(function))
      return makeError(Verdict::Unsupported, toString(std::move(error)));
    return Reference::compute(function, tested).moveInto(reference);
  }

  void judgeOutput(size_t step, std::string output) {
    if (output == text)
      return;
    text = std::move(output);
    bench.watchdog.enter(Phase::Interpreting);
    llvm::Expected<Program> program = readIreeDump(text, bench.context);
    if (!changed && function && program &&
        !changesFunction(*original, **program, tested.function)) {
      lastRight = text;
      return;
    }
    changed = true;
    passes[tested.schedule.steps[step].pass].changed = 1;
    if (!reference)
      return llvm::consumeError(program.takeError());
    firstSuspect = firstSuspect.value_or(step);
    judgement = program ? reference->judge(**program)
                        : judgementOf(program.takeError());
    if (judgement.verdict == Verdict::Pass || isFinding(judgement.verdict))
      for (PassCounts &counts : llvm::make_second_range(passes))
        counts.judged = counts.changed;
    if (judgement.verdict == Verdict::Pass) {
      lastRight = text;
      firstSuspect.reset();
    } else if (isFinding(judgement.verdict)) {
      blame(*firstSuspect, step, lastRight);
      judgement.after = text;
      Program before = llvm::cantFail(readIreeDump(lastRight, bench.context));
      if (!judgement.dispute)
        judgement.dispute = findDispute(*before, **program);
      if (!judgement.dispute)
        judgement.dispute =
            findDoubtfulRun(*before, tested.function, judgement);
      addExpectedOutputs(function, judgement);
    }
  }

  void blame(size_t first, size_t last, const std::string &before) {
    const std::vector<Step> &steps = tested.schedule.steps;
    Blame &blame = judgement.blame.emplace();
    if (StringRef(before).contains("\"hal.executable"))
      blame.stage = Stage::Codegen;
    judgement.before = before;
    if (first != last) {
      blame.between = {steps[first].pass, steps[last].pass};
      return;
    }
    blame.pass = steps[last].pass;
    judgement.passCommand = bench.target.commandFor(steps[last]);
  }

  const Workbench &bench;
  const Case &tested;
  std::string text;
  /// The last form that gave the right result, and the first step that has
  /// changed it since.
  std::string lastRight;
  std::optional<size_t> firstSuspect;
  Program original;
  func::FuncOp function;
  std::optional<Reference> reference;
  Judgement judgement{Verdict::Pass, kUnchanged};
  bool changed = false;
  PassTable passes;
};

} // namespace

Outcome checkAsText(const Workbench &bench, const Case &tested) {
  llvm::Expected<std::string> generic =
      bench.target.toGenericForm(tested.program, bench.watchdog.passLimit());
  if (!generic)
    return {{Verdict::ToolError, toString(generic.takeError())}};
  return TextCheck(bench, tested, std::move(*generic)).run();
}

} // namespace shapefuzz
