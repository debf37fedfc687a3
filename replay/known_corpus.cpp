#include "replay/known_corpus.h"

#include "replay/corpus.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

namespace fs = std::filesystem;
using llvm::StringRef;

namespace {

CompilerChoice choiceOf(const CaseRunner &runner) {
  const TargetOptions &target = runner.targetOptions();
  CompilerChoice choice{.device = DeviceChoice::Emulator,
                        .passLimit = runner.limit()};
  if (target.kind->takesTool)
    choice.tools = {target.tool};
  if (!target.iree.empty())
    choice.irees = {target.iree};
  return choice;
}

bool says(const RegressionCase &regression, const Judgement &judgement) {
  auto hasIt = [&](StringRef text) {
    return llvm::any_of(regression.cause.says,
                        [&](StringRef words) { return text.contains(words); });
  };
  return hasIt(judgement.message) || llvm::any_of(judgement.frames, hasIt);
}

bool listsCulprit(const RegressionCase &regression, const Fingerprint &print) {
  return llvm::is_contained(
      llvm::map_range(regression.cause.culprits, withoutTwins),
      withoutTwins(print.symptom.culprit.str()));
}

/// In any release, since one may have a bug that it was not known to have.
bool expectsItsKind(const RegressionCase &regression,
                    const Fingerprint &print) {
  return llvm::any_of(
      regression.expectations, [&](const Expectation &expected) {
        return isSameBug(fingerprintOf(Judgement{expected.verdict}), print,
                         Strictness::Replay);
      });
}

/// From its header alone. Not every compiler lets a pattern be blamed.
bool mayMatch(const RegressionCase &regression, const Fingerprint &failure) {
  const Blame &blame = *failure.gist.blame;
  if (says(regression, failure.gist))
    return true;
  if (!expectsItsKind(regression, failure) && !blame.noticedBy)
    return false;
  if (listsCulprit(regression, failure))
    return true;
  auto isPattern = [](StringRef culprit) {
    return Culprit::parse(culprit).kind == Culprit::Kind::Pattern;
  };
  if (const std::vector<std::string> &culprits = regression.cause.culprits;
      failure.symptom.namesPattern() && !culprits.empty() &&
      llvm::all_of(culprits, isPattern))
    return false;
  return (!blame.scheduleStep || StringRef(regression.tested.program)
                                     .contains(blame.scheduleStep->op)) &&
         llvm::any_of(regression.expectations,
                      [&](const Expectation &expected) {
                        return isFinding(expected.verdict) &&
                               expected.pass == blame.pass;
                      });
}

bool matches(const RegressionCase &regression, Fingerprint known,
             const Fingerprint &failure, bool isAnyForm) {
  if (isAnyForm)
    known.form = failure.form;
  if (says(regression, known.gist) && says(regression, failure.gist))
    return true;
  if (listsCulprit(regression, known) && listsCulprit(regression, failure))
    known.symptom.culprit = failure.symptom.culprit;
  return isSameBug(known, failure, Strictness::Listed);
}

} // namespace

fs::path KnownCorpus::shippedFolder() {
  fs::path program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return program.parent_path().parent_path() / "share/shapefuzz";
}

KnownCorpus::KnownCorpus(fs::path folder, const CaseRunner &runner,
                         InputMaker makeInputs)
    : folder(std::move(folder)), kind(*runner.targetOptions().kind),
      replayer(choiceOf(runner), makeInputs) {}

void KnownCorpus::read() {
  fs::path part =
      fs::path("corpus") / (kind.takesConfiguration ? "iree" : "mlir");
  std::error_code error;
  std::map<fs::path, RegressionCase> cases;
  for (const fs::path &file : fs::directory_iterator(folder / part, error))
    if (file.extension() == ".mlir") {
      if (llvm::Expected<RegressionCase> regression = readRegressionCase(file))
        cases.emplace(file.filename(), std::move(*regression));
      else
        llvm::cantFail(skipDamaged(file, toString(regression.takeError())));
    }
  if (error)
    llvm::errs() << "shapefuzz: warning: no shipped bug is known: '"
                 << (folder / part).native() << "': " << error.message()
                 << "\n";
  entries.emplace();
  for (const auto &[name, regression] : cases) {
    auto root = cases.find(regression.cause.sameAs);
    const auto &[file, first] =
        *(root == cases.end() ? cases.find(name) : root);
    std::string reproducer = part / file;
    const std::vector<std::string> &reports = first.cause.reports;
    entries->push_back(
        {regression,
         {first.about, reports.empty() ? reproducer : reports.front(),
          reproducer}});
    // Each face of a cause may show in each of its places.
    for (const auto &[otherName, other] : cases)
      if (otherName == file || other.cause.sameAs == file)
        llvm::append_range(entries->back().regression.cause.culprits,
                           other.cause.culprits);
  }
}

const std::optional<Fingerprint> &KnownCorpus::printOf(Entry &entry) {
  // Another compiler's failure says nothing about this one.
  if (std::exchange(entry.isTried, true) ||
      replayer.targetsFor(entry.regression).front().kind->takesTool !=
          kind.takesTool)
    return entry.print;
  auto replays = llvm::expectedToOptional(replayer.replay(entry.regression));
  if (!replays || !isFinding(replays->front().actual.verdict))
    return entry.print;
  Fingerprint print = fingerprintOf(replays->front().report);
  if (expectsItsKind(entry.regression, print))
    entry.print = std::move(print);
  return entry.print;
}

std::optional<BugLink> KnownCorpus::find(const Report &report, bool isReduced) {
  Fingerprint failure = fingerprintOf(report, isReduced);
  auto isMet = [&](StringRef need) {
    return llvm::Regex(need, llvm::Regex::Newline)
        .match(report.tested.program + report.judgement.before);
  };
  if (!failure.gist.blame || failure.gist.plantedFault ||
      failure.gist.baseline == OnBaseline::Passes)
    return std::nullopt;
  if (!entries)
    read();
  const Entry *best = nullptr;
  // Of two causes in one place, it is the one whose case is more like it.
  auto likenessOf = [&](const Entry &entry) {
    return std::pair(entry.print->symptom == failure.symptom,
                     likeness(entry.print->form, failure.form));
  };
  for (Entry &entry : *entries)
    if (mayMatch(entry.regression, failure) &&
        llvm::all_of(entry.regression.cause.needs, isMet) && printOf(entry) &&
        matches(entry.regression, *entry.print, failure,
                isReduced &&
                    llvm::any_of(entry.regression.cause.suffices, isMet)) &&
        (!best || likenessOf(entry) > likenessOf(*best)))
      best = &entry;
  return best ? std::optional(best->citation) : std::nullopt;
}

} // namespace shapefuzz
