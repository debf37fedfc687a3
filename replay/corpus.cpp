#include "replay/corpus.h"

#include "core/files.h"
#include "triage/signature.h"
#include "llvm/Support/FileSystem.h"

namespace shapefuzz {

namespace fs = std::filesystem;
using llvm::StringRef;

namespace {

constexpr size_t kMaxNameBytes = 60;

/// "fold_fill_wrong_result".
std::string nameFor(const Judgement &judgement) {
  const Blame &blame = *judgement.blame;
  std::string culprit = blame.pattern.value_or(
      blame.scheduleStep ? blame.scheduleStep->op
                         : blame.pass.value_or(toString(blame.stage).str()));
  std::string words = llvm::convertToSnakeFromCamelCase(
                          StringRef(culprit).take_front(kMaxNameBytes)) +
                      " " + toString(judgement.verdict).str();
  std::ranges::replace_if(words, std::not_fn(llvm::isAlnum), ' ');
  llvm::SmallVector<StringRef> parts;
  llvm::SplitString(words, parts);
  return llvm::join(parts, "_");
}

/// Findings of two campaigns can share an id, and be two bugs.
std::string originOf(const Finding &finding) {
  const Case &tested = finding.original.tested;
  return idOf(finding.id + tested.program + tested.schedule.str());
}

bool holdsAnother(const fs::path &file, const std::string &origin) {
  if (!llvm::sys::fs::exists(file.native()))
    return false;
  std::optional<RegressionCase> held =
      llvm::expectedToOptional(readRegressionCase(file));
  return !held || held->origin != origin;
}

/// The finding as it is where it does not fail here, as after a fix.
llvm::Expected<Report> smallestCaseOf(const Finding &finding,
                                      Replayer &replayer, Reducer reduce) {
  if (finding.isReduced())
    return *finding.reduced;
  llvm::Expected<RegressionCase> stored =
      RegressionCase::of(finding.smallest());
  if (!stored)
    return stored.takeError();
  std::vector<TargetOptions> targets = {stored->target,
                                        replayer.targetsFor(*stored).front()};
  targets.front().faults = stored->expectations.front().faults;
  for (const TargetOptions &target : targets) {
    llvm::Expected<CaseRunner &> runner = replayer.runnerFor(target);
    if (auto reduced = llvm::expectedToOptional(
            runner ? reduce(*runner, finding.smallest()) : runner.takeError()))
      return *reduced;
  }
  return finding.smallest();
}

/// Of a campaign's faults, only the one that the finding needs goes into the
/// case, which must pass without it.
void keepOnlyGuiltyFault(const Judgement &judgement,
                         RegressionCase &regression) {
  Expectation &found = regression.expectations.front();
  std::erase_if(found.faults, [&](const std::string &fault) {
    return judgement.plantedFault != fault;
  });
  if (!found.faults.empty())
    regression.expectations.push_back({.release = found.release});
}

/// Puts what the compilers here make of the case in place of what it expects of
/// the same releases.
llvm::Error recordVerdicts(RegressionCase &regression, Replayer &replayer,
                           Kept &kept) {
  // The text is what later runs will see.
  llvm::Expected<RegressionCase> written =
      RegressionCase::parse(regression.str(), kept.file.native());
  if (!written)
    return written.takeError();
  written->target = regression.target;
  llvm::Expected<std::vector<Replay>> replays = replayer.replay(*written);
  if (!replays)
    return replays.takeError();
  // Nothing has yet run it without its fault.
  std::erase_if(regression.expectations, [](const Expectation &guess) {
    return guess.verdict == Verdict::Pass;
  });
  for (const Replay &replay : *replays) {
    if (!replay.hasVerdict()) {
      kept.unrecorded.push_back(replay);
      continue;
    }
    std::erase_if(regression.expectations, [&](const Expectation &old) {
      return old.compiler() == replay.actual.compiler();
    });
    regression.expectations.push_back(replay.actual);
  }
  kept.added = regression.expectations;
  return llvm::Error::success();
}

} // namespace

llvm::Expected<RegressionCase> readRegressionCase(const fs::path &file) {
  llvm::Expected<std::string> text = readFile(file.native());
  return text ? RegressionCase::parse(*text, file.native()) : text.takeError();
}

llvm::Expected<Kept> addVerdicts(const fs::path &file, Replayer &replayer) {
  llvm::Expected<std::string> text = readFile(file.native());
  llvm::Expected<RegressionCase> regression =
      text ? RegressionCase::parse(*text, file.native()) : text.takeError();
  llvm::Expected<std::vector<Replay>> replays =
      regression ? replayer.replay(*regression) : regression.takeError();
  if (!replays)
    return replays.takeError();
  Kept kept{file};
  for (const Replay &replay : *replays) {
    auto isThisCompiler = [&](const Expectation &other) {
      return other.compiler() == replay.actual.compiler();
    };
    bool isRecorded = isThisCompiler(replay.expected) ||
                      llvm::any_of(kept.added, isThisCompiler);
    if (!replay.hasVerdict() || (isRecorded && !replay.isAsRecorded())) {
      kept.unrecorded.push_back(replay);
    } else if (!isRecorded) {
      *text = addExpectation(*text, replay.actual);
      kept.added.push_back(replay.actual);
    }
  }
  if (!kept.added.empty())
    if (llvm::Error error = writeFile(file.native(), *text))
      return error;
  return kept;
}

llvm::Expected<Kept> keepFinding(const Finding &finding, const fs::path &corpus,
                                 StringRef name, Replayer &replayer,
                                 Reducer reduce) {
  const Judgement &judgement = finding.original.judgement;
  if (!isFinding(judgement.verdict))
    return llvm::createStringError("a case whose verdict is " +
                                   toString(judgement.verdict) +
                                   " is no finding");
  std::string origin = originOf(finding);
  name.consume_back(".mlir");
  Kept kept{corpus /
                ((name.empty() ? nameFor(judgement) : name.str()) + ".mlir"),
            /*isNew=*/true};
  if (name.empty() && holdsAnother(kept.file, origin))
    kept.file = corpus / (nameFor(judgement) + "_" + origin + ".mlir");
  if (holdsAnother(kept.file, origin))
    return llvm::createStringError(
        "'" + kept.file.native() +
        "' holds another case; choose another --name");
  if (llvm::sys::fs::exists(kept.file.native()))
    return addVerdicts(kept.file, replayer);

  llvm::Expected<Report> smallest = smallestCaseOf(finding, replayer, reduce);
  llvm::Expected<RegressionCase> regression =
      smallest ? RegressionCase::of(*smallest) : smallest.takeError();
  if (!regression)
    return regression.takeError();
  regression->origin = origin;
  keepOnlyGuiltyFault(smallest->judgement, *regression);
  if (llvm::Error error = recordVerdicts(*regression, replayer, kept))
    return error;
  if (llvm::Error error = makeFolder(kept.file.parent_path().native()))
    return error;
  if (llvm::Error error = writeFile(kept.file.native(), regression->str()))
    return error;
  return kept;
}

} // namespace shapefuzz
