#include "reduce/reducer.h"

#include "core/files.h"
#include "process/tool_run.h"
#include "reduce/same_bug.h"
#include "reduce/search.h"
#include "reduce/stock_transform.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"

#include <unistd.h>

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// A pass of a pipeline may count on the earlier ones. Without them it may well
/// refuse, and what comes after it may well go wrong.
bool passesAreSeparable(const Report &finding) {
  const Judgement &judgement = finding.judgement;
  return finding.tested.schedule.configuration ||
         (judgement.blame && judgement.blame->pass &&
          judgement.verdict != Verdict::CompileFailure);
}

/// Offers the guilty pass alone: on the program, and else on what it was given.
/// Lowering can make one op into hundreds, which are far slower to reduce than
/// their source, so that IR must wait until it is short.
bool isolateGuiltyPass(Search &search) {
  constexpr size_t kShortProgramLines = 100;
  Report finding = search.result();
  if (finding.tested.schedule.steps.size() < 2)
    return false;
  size_t mostLines = std::max(
      kShortProgramLines, 2 * StringRef(finding.tested.program).count('\n'));
  Case alone = failingCaseOf(finding);
  for (const std::string &program :
       {finding.tested.program, finding.judgement.before}) {
    if (program.empty() || StringRef(program).count('\n') > mostLines)
      continue;
    for (const Step &step : llvm::reverse(finding.tested.schedule.steps)) {
      alone.program = program;
      alone.schedule = {.steps = {step}};
      if (step.pass == finding.judgement.blame->pass && search.offer(alone))
        return true;
    }
  }
  return false;
}

Reduced resultOf(Search &search, const Size &before) {
  return {search.result(), before.ops, search.size().ops, search.candidates(),
          !search.isStopped()};
}

class ScriptCriterion : public Criterion {
public:
  ScriptCriterion(const OutsideTest &test, std::string folder)
      : test(test), folder(std::move(folder)) {}

  /// Fails unless the test keeps `text`.
  llvm::Error run(StringRef text) const {
    std::string own = folder + "/" + std::to_string(getpid());
    std::string file = own + "/" + test.fileName;
    if (llvm::Error error = makeFolder(own))
      return error;
    if (llvm::Error error = replaceFile(file, text, Durability::Cached))
      return error;
    llvm::Expected<ToolRun> ended = runTool({test.path, file}, "", test.limit);
    if (!ended)
      return llvm::createStringError("the test does not keep the input: " +
                                     toString(ended.takeError()));
    if (ended->status == 0)
      return llvm::Error::success();
    return llvm::createStringError(
        llvm::formatv("the test does not keep the input: {0} exits with {1}, "
                      "and 0 means interesting\n{2}",
                      test.path, ended->status, ended->errors)
            .str());
  }

  bool screen(const Case &tested) override {
    return !llvm::errorToBool(run(tested.program));
  }
  std::optional<Report> confirm(const Case &tested) override {
    return screen(tested) ? std::optional(Report{tested}) : std::nullopt;
  }
  bool mayBeFlaky() const override { return true; }

private:
  const OutsideTest &test;
  std::string folder;
};

llvm::Expected<Reduced> reduceCase(CaseRunner &runner, const Report &finding,
                                   const ReduceOptions &options) {
  auto context = createContext();
  SameBug bug(runner, *context, options.makeInputs);
  llvm::SaveAndRestore quick(runner.triesVariants, false);
  Search search(bug, *context, runner.space().level, options);
  Case given = failingCaseOf(finding);
  Case generic = given;
  auto translate = [&] {
    return !llvm::errorToBool(
        runner.toGenericForm(given.program).moveInto(generic.program));
  };
  llvm::Expected<Size> before = search.measure(given);
  if (!before && translate()) {
    llvm::consumeError(before.takeError());
    before = search.measure(generic);
  }
  if (!before)
    return before.takeError();

  Reduced unchanged{finding, before->ops, before->ops};
  auto calibrate = [&](const Report &report, std::optional<uint64_t> seed) {
    return bug.calibrate(report, seed, [&] { return search.isStopped(); });
  };
  // A stored finding has one run, and may be too intricate to make others for.
  bool isStored = finding.tested.runs.size() == 1 && options.cutSchedule &&
                  options.cutProgram;
  llvm::Error error =
      calibrate(finding, isStored ? std::nullopt : options.inputSeed);
  if (error && !search.isStopped())
    return error;
  llvm::consumeError(std::move(error));
  if (search.isStopped() ||
      !(search.start(generic) ||
        (generic == given && translate() && search.start(generic)))) {
    unchanged.finished = !search.isStopped();
    return unchanged;
  }

  llvm::SmallVector<Aspect> aspects;
  bool cutsPasses = options.cutSchedule && passesAreSeparable(bug.finding());
  if (cutsPasses)
    aspects.push_back(Aspect::Schedule);
  if (options.cutProgram)
    aspects.push_back(Aspect::Program);
  if (options.cutProgram && !bug.makesInputs())
    aspects.push_back(Aspect::Inputs);
  auto isolate = [&] {
    return cutsPasses && options.cutProgram && isolateGuiltyPass(search);
  };
  isolate();
  search.run(aspects);
  if (isolate())
    search.run(aspects);
  Reduced reduced = resultOf(search, *before);
  runner.triesVariants = true;
  // Inputs are easier to make for a small program.
  if (options.inputSeed && !bug.makesInputs() &&
      !llvm::errorToBool(calibrate(reduced.report, options.inputSeed)))
    reduced.report = bug.finding();
  else if (reduced.report.judgement.blame->codegen && reduced.finished)
    reduced.report =
        bug.confirm(reduced.report.tested).value_or(reduced.report);
  if (cutsPasses && options.cutProgram && reduced.finished)
    reduced.report = findStockTransform(runner, *context, reduced.report)
                         .value_or(reduced.report);
  reduced.hasMadeInputs = bug.makesInputs();
  return reduced;
}

} // namespace

llvm::Expected<Reduced> reduceFinding(CaseRunner &runner, const Report &finding,
                                      const ReduceOptions &options) {
  constexpr std::chrono::seconds kBrief{1};
  std::chrono::seconds limit = runner.limit();
  if (finding.judgement.verdict != Verdict::Hang || limit <= kBrief)
    return reduceCase(runner, finding, options);
  // Only the result is worth the whole wait, and nothing before it counts.
  ReduceOptions quiet = options;
  quiet.onSmaller = nullptr;
  if (quiet.timeLimit)
    *quiet.timeLimit -=
        std::min<std::chrono::milliseconds>(limit, *quiet.timeLimit / 2);
  runner.setLimit(kBrief);
  llvm::Expected<Reduced> reduced = reduceCase(runner, finding, quiet);
  runner.setLimit(limit);
  if (!reduced)
    return reduced;
  Judgement &judgement = reduced->report.judgement;
  auto waited = runner.ask<Judgement>([&](const Workbench &bench) {
    return checkCase(bench, reduced->report.tested, {.assignBlame = false})
        .judgement;
  });
  Judgement last = waited ? *waited : judgementOf(waited.takeError());
  if (last.verdict != Verdict::Hang)
    return reduceCase(runner, finding, options);
  judgement.message = last.message;
  return reduced;
}

llvm::Expected<Reduced> reduceText(StringRef text, const OutsideTest &test,
                                   const ReduceOptions &options) {
  llvm::SmallString<128> folder;
  if (std::error_code code =
          llvm::sys::fs::createUniqueDirectory("shapefuzz-reduce", folder))
    return llvm::createStringError("cannot make a temporary folder: " +
                                   code.message());
  llvm::scope_exit cleanUp(
      [&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  auto context = createContext();
  ScriptCriterion script(test, folder.str().str());
  Search search(script, *context, std::nullopt, options);
  Case given{.program = text.str(), .function = ""};
  llvm::Expected<Size> before = search.measure(given);
  if (!before)
    return before.takeError();
  if (search.start(given)) {
    search.run({Aspect::Program});
    return resultOf(search, *before);
  }
  if (search.isStopped())
    return Reduced{{given}, before->ops, before->ops, 0, false};
  if (llvm::Error error = script.run(text))
    return error;
  return llvm::createStringError(
      "the test keeps the input, but not as MLIR prints it: it must not rest "
      "on comments, layout, locations or the names of values");
}

} // namespace shapefuzz
