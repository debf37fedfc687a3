#include "fuzz/feedback/in_process.h"

#include "check/reference.h"
#include "fuzz/feedback/case_fuzzer.h"
#include "generator/generator.h"
#include "process/messages.h"
#include "reduce/reducer.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

bool showsNewBug(const FuzzedCase &fuzzed) {
  return isFinding(fuzzed.outcome.judgement.verdict) &&
         fuzzed.handling == Handling::Checked;
}

Report reportOf(const FuzzedCase &fuzzed, const CaseRunner &runner) {
  return runner.reportOf(*fuzzed.tested, fuzzed.outcome.judgement);
}

bool isKnown(CaseRunner &runner, const Report &report, const KnownBugs &bugs) {
  Finding finding{.original = report};
  Fingerprint print = finding.fingerprint();
  if (findKnownBug(bugs, finding, print))
    return true;
  std::optional<Reduced> reduced =
      mayBecomeKnown(bugs, finding, print)
          ? llvm::expectedToOptional(
                reduceFinding(runner, report, {.makeInputs = makeInputs}))
          : std::nullopt;
  if (!reduced)
    return false;
  finding.reduced = reduced->report;
  finding.reductionPending = false;
  return findKnownBug(bugs, finding, finding.fingerprint()) != nullptr;
}

/// A known bug comes back as recognised, as do its repeats.
FuzzedCase judge(CaseRunner &runner, CaseFuzzer &fuzzer, StringRef bytes,
                 const KnownBugs &bugs) {
  FuzzedCase fuzzed = fuzzer.fuzz(bytes, /*mayAvoid=*/false);
  if (showsNewBug(fuzzed) && isKnown(runner, reportOf(fuzzed, runner), bugs))
    fuzzed.handling = Handling::Recognised;
  return fuzzed;
}

} // namespace

struct InProcessChecker::Tools {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  std::unique_ptr<Target> target;
  Prover prover;
  unsigned cases = 0;
};

InProcessChecker::InProcessChecker(CaseRunner &runner,
                                   const KnownBugs &knownBugs)
    : runner(runner), hasKnownBugs(!knownBugs.empty()),
      referee([&](Channel parent) {
        CaseFuzzer fuzzer(runner);
        while (std::optional<std::string> bytes = parent.receive())
          parent.send(encode(judge(runner, fuzzer, *bytes, knownBugs)));
      }) {}

InProcessChecker::~InProcessChecker() = default;

llvm::Expected<InProcessChecker::Tools &> InProcessChecker::tools() {
  if (current && ++current->cases < kCasesPerContext)
    return *current;
  current.reset();
  auto made = std::make_unique<Tools>();
  const TargetOptions &options = runner.targetOptions();
  if (llvm::Error error =
          options.kind->create(options, *made->context).moveInto(made->target))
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
      {*with->context, *with->target, with->prover, runner.limit()}, *tested,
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
