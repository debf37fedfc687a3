#include "generator/generator.h"
#include "process/job_pool.h"
#include "replay/known_corpus.h"
#include "replay/lit/lit_check.h"
#include "targets/targets.h"
#include "tools/argument_values.h"
#include "llvm/Support/xxhash.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

llvm::Expected<CaseRunner> runnerFor(const LitArguments &arguments) {
  TargetArguments chosen = arguments.target;
  chosen.kind = !chosen.irees.empty()   ? &kIreeTarget
                : !chosen.tools.empty() ? &kOptTarget
                                        : &kTransformsTarget;
  if (arguments.novelty.baseline && chosen.kind->isLinked())
    return llvm::createStringError("--baseline needs --tool or --iree");
  llvm::Expected<TargetOptions> target = parseTargetOptions(chosen);
  if (!target)
    return target.takeError();
  // Each case brings its passes.
  target->passes.emplace();
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, chosen.passLimit);
  if (runner && arguments.novelty.baseline)
    if (llvm::Error error = runner->setBaseline(*arguments.novelty.baseline))
      return error;
  return runner;
}

llvm::Expected<std::vector<fs::path>>
listTests(llvm::ArrayRef<std::string> paths) {
  std::vector<fs::path> tests;
  for (const std::string &path : paths) {
    llvm::Expected<std::set<fs::path>> files = listProgramFiles(path);
    if (!files)
      return files.takeError();
    if (files->empty())
      return llvm::createStringError("there is no .mlir file in '" + path +
                                     "'");
    llvm::append_range(tests, *files);
  }
  return tests;
}

llvm::Error saveFinding(const fs::path &parent, const std::string &path,
                        size_t number, LitFile::Entry &entry) {
  std::string id = llvm::utohexstr(
      llvm::xxh3_64bits(path + ":" + std::to_string(number)) >> 16,
      /*LowerCase=*/true, /*Width=*/12);
  entry.folder = parent / kFindingsFolder / id;
  return writeFinding(
      entry.folder, {.id = id, .original = entry.report, .known = entry.known});
}

} // namespace

CommandResult litCommand(const LitArguments &arguments) {
  if (arguments.json && arguments.format != ReportFormat::Text)
    return llvm::createStringError("--json and --format each choose a form");
  llvm::Expected<std::vector<fs::path>> tests = listTests(arguments.paths);
  if (!tests)
    return tests.takeError();
  if (llvm::Error error = checkFolderIsFree(arguments.folder.value_or("")))
    return error;
  llvm::Expected<CaseRunner> runner = runnerFor(arguments);
  if (!runner)
    return runner.takeError();
  auto options = runner->ask<std::vector<std::string>>(
      [](const Workbench &bench) -> llvm::Expected<std::vector<std::string>> {
        std::set<std::string> names = bench.target.listOptions();
        return std::vector(names.begin(), names.end());
      });
  if (!options)
    return options.takeError();

  KnownCorpus corpus(KnownCorpus::shippedFolder(), *runner, makeInputs);
  bool printsText = !arguments.json && arguments.format == ReportFormat::Text;
  std::vector<LitFile> files;
  auto unchecked = [&](size_t number, llvm::Error error) {
    return LitFile{(*tests)[number],
                   {{.report = runner->reportOf(
                         {.function = ""}, judgementOf(std::move(error)))}}};
  };
  auto check = [&](size_t number) {
    const std::string &path = (*tests)[number].native();
    llvm::Expected<std::string> text = readProgramText(path);
    return encode(text ? checkLitFile(path, *text, *runner,
                                      {options->begin(), options->end()},
                                      makeQuickInputs)
                       : unchecked(number, text.takeError()));
  };
  auto take = [&](size_t number,
                  llvm::Expected<std::string> bytes) -> llvm::Error {
    LitFile &file = files.emplace_back(
        bytes ? decode<LitFile>(*bytes) : unchecked(number, bytes.takeError()));
    for (auto [position, entry] : llvm::enumerate(file.entries)) {
      if (!isFinding(entry.report.judgement.verdict))
        continue;
      if (!arguments.novelty.noKnownBugs)
        entry.known = corpus.find(entry.report, /*isReduced=*/false);
      if (arguments.folder)
        if (llvm::Error error =
                saveFinding(*arguments.folder, file.path, position, entry))
          return error;
    }
    if (printsText)
      (llvm::outs() << formatText(file)).flush();
    return llvm::Error::success();
  };
  if (llvm::Error error =
          runInChildren(tests->size(), arguments.jobs, check, take))
    return error;
  llvm::outs() << (printsText       ? formatSummary(files)
                   : arguments.json ? formatJson(toJson(files))
                                    : formatJunit(files));
  const LitFile::Entry *most = mostTellingOf(files);
  if (!most)
    return ExitStatus::NoConclusion;
  const Judgement &judgement = most->report.judgement;
  return judgement.isOld() ? ExitStatus::Fine : exitStatusOf(judgement.verdict);
}

} // namespace shapefuzz
