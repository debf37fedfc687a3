#include "fuzz/feedback/in_process.h"

#include "fuzz/check/reference.h"
#include "fuzz/reduce/reducer.h"
#include "fuzz/workers/messages.h"
#include "generator/generator.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

bool showsNewBug(const FuzzedCase &fuzzed) {
  return isFinding(fuzzed.outcome.judgement.verdict) &&
         fuzzed.handling == Handling::Checked;
}

Report reportOf(const FuzzedCase &fuzzed, const CaseRunner &runner) {
  return {*fuzzed.tested, fuzzed.outcome.judgement,
          runner.setupFor(*fuzzed.tested)};
}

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

/// A known bug comes back as recognised, as do its repeats.
FuzzedCase judge(CaseRunner &runner, StringRef bytes, const KnownBugs &bugs) {
  FuzzedCase fuzzed = runner.fuzz(bytes, /*mayAvoid=*/false);
  if (showsNewBug(fuzzed) && isKnown(runner, reportOf(fuzzed, runner), bugs))
    fuzzed.handling = Handling::Recognised;
  return fuzzed;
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
    : runner(runner), hasKnownBugs(!knownBugs.empty()),
      referee([&](Channel parent) {
        while (std::optional<std::string> bytes = parent.receive())
          parent.send(encode(judge(runner, *bytes, knownBugs)));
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

Outcome InProcessChecker::checkHere(StringRef bytes, bool prove) {
  llvm::Expected<Tools &> with = tools();
  llvm::Expected<Case> tested =
      with ? generateCase(llvm::arrayRefFromStringRef(bytes), runner.space(),
                          *with->context)
           : with.takeError();
  if (!tested)
    return {judgementOf(tested.takeError())};
  return checkCase(
      {*with->context, *with->target, with->prover, with->watchdog}, *tested,
      {.assignBlame = false, .prove = prove, .givesFeedback = true});
}

llvm::Expected<InProcessChecker::Result>
InProcessChecker::check(StringRef bytes) {
  if (!hasKnownBugs)
    if (Outcome outcome = checkHere(bytes, /*prove=*/true);
        !isFinding(outcome.judgement.verdict))
      return Result{std::move(outcome.features)};
  std::optional<std::string> answer = referee.call(bytes);
  if (!answer)
    return makeError(Verdict::ToolError,
                     "the process that confirms findings died: " +
                         referee.reap().str());
  auto ruling = decode<FuzzedCase>(*answer);
  if (showsNewBug(ruling))
    return Result{.finding = reportOf(ruling, runner)};
  if (hasKnownBugs && !ruling.tested)
    return Result{checkHere(bytes, /*prove=*/false).features};
  return Result();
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
