#include "fuzz/feedback/in_process.h"

#include "fuzz/check/reference.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/workers/messages.h"
#include "generator/generator.h"
#include "llvm/Support/CrashRecoveryContext.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

bool isKnown(CaseRunner &runner, const Report &report, const KnownBugs &bugs) {
  Finding finding{.original = report};
  Fingerprint print = fingerprintOf(report);
  if (findKnownBug(bugs, finding, print))
    return true;
  std::optional<Reduced> reduced =
      mayBecomeKnown(bugs, finding, print)
          ? llvm::expectedToOptional(reduceFinding(runner, report))
          : std::nullopt;
  if (!reduced)
    return false;
  finding.reduced = reduced->report;
  finding.reductionPending = false;
  return findKnownBug(bugs, finding, fingerprintOf(reduced->report)) != nullptr;
}

/// An encoded Report, or nothing unless the case shows a new bug.
std::string judge(CaseRunner &runner, StringRef bytes, const KnownBugs &bugs) {
  FuzzedCase fuzzed = runner.fuzz(bytes, /*mayAvoid=*/false);
  // What is recognised repeats a finding that did not end the process.
  if (!isFinding(fuzzed.outcome.judgement.verdict) ||
      fuzzed.handling == Handling::Recognised)
    return "";
  Report report{*fuzzed.tested, fuzzed.outcome.judgement,
                runner.setupFor(*fuzzed.tested)};
  return isKnown(runner, report, bugs) ? "" : encode(report);
}

} // namespace

struct InProcessChecker::Tools {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  std::unique_ptr<Target> target;
  Prover prover;
  /// libFuzzer has the timers.
  Watchdog watchdog{Watchdog::kNoLimit};
  unsigned cases = 0;
};

InProcessChecker::InProcessChecker(CaseRunner &runner,
                                   const KnownBugs &knownBugs)
    : runner(runner), referee([&](Channel parent) {
        while (std::optional<std::string> bytes = parent.receive())
          parent.send(judge(runner, *bytes, knownBugs));
      }) {}

InProcessChecker::~InProcessChecker() = default;

llvm::Expected<InProcessChecker::Tools &> InProcessChecker::tools() {
  if (current && ++current->cases < kCasesPerContext)
    return *current;
  current.reset();
  auto made = std::make_unique<Tools>();
  if (llvm::Error error = createTarget(runner.targetOptions(), *made->context)
                              .moveInto(made->target))
    return error;
  current = std::move(made);
  return *current;
}

Outcome InProcessChecker::checkUnguarded(StringRef bytes) {
  llvm::Expected<Tools &> with = tools();
  llvm::Expected<Case> tested =
      with ? generateCase(llvm::arrayRefFromStringRef(bytes), runner.space(),
                          *with->context)
           : with.takeError();
  if (!tested)
    return {judgementOf(tested.takeError())};
  return checkCase(
      {*with->context, *with->target, with->prover, with->watchdog}, *tested,
      {.assignBlame = false, .givesFeedback = true});
}

llvm::Expected<InProcessChecker::Result>
InProcessChecker::check(StringRef bytes) {
  Outcome outcome{{Verdict::Crash}};
  // Its handlers must come after libFuzzer's, and be gone between cases.
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext().RunSafely(
      [&] { outcome = checkUnguarded(bytes); });
  llvm::CrashRecoveryContext::Disable();
  if (!isFinding(outcome.judgement.verdict))
    return Result{std::move(outcome.features)};
  // A crash leaves handlers of dead frames in the context.
  if (outcome.judgement.verdict == Verdict::Crash)
    current.reset();
  std::optional<std::string> answer = referee.call(bytes);
  if (!answer)
    return makeError(Verdict::ToolError,
                     "the process that confirms findings died: " +
                         referee.reap().str());
  return answer->empty() ? Result()
                         : Result{.finding = decode<Report>(*answer)};
}

std::optional<Recipe> InProcessChecker::trace(StringRef bytes) {
  llvm::Expected<Tools &> with = tools();
  Recipe recipe;
  if (llvm::errorToBool(with ? generateCase(llvm::arrayRefFromStringRef(bytes),
                                            runner.space(), *with->context,
                                            &recipe)
                                   .takeError()
                             : with.takeError()))
    return std::nullopt;
  return recipe;
}

} // namespace shapefuzz
