#include "tools/seed_folders.h"

#include "fuzz/feedback/seed_files.h"
#include "reports/quoting.h"
#include "tools/argument_values.h"

#include <filesystem>

namespace shapefuzz {

namespace fs = std::filesystem;

namespace {

constexpr size_t kNotesShown = 5;

/// In a worker.
SeedCompiler compilerOf(const Workbench &bench, const CaseRunner &runner) {
  const TargetOptions &options = runner.targetOptions();
  SeedCompiler compiler{.options = bench.target.listOptions()};
  compiler.hasPipelines = !runner.space().pipelines.empty();
  if (!options.kind->isLinked())
    compiler.toGenericForm = [&](llvm::StringRef text) {
      return bench.target.toGenericForm(text);
    };
  compiler.canRun = [&, valid = std::set<std::string>()](
                        const RunLine &run) mutable -> llvm::Error {
    if (options.passes || !options.pipeline.empty())
      return llvm::createStringError("--passes or --pipeline is given");
    if (options.kind->isLinked() && options.kind->runsKernels)
      return llvm::createStringError("this --target has pipelines of its own");
    if (options.kind->takesConfiguration && run.tool != "iree-opt")
      return llvm::createStringError("it is no test of iree-opt");
    for (const std::string &flag : run.toolFlags)
      if (!llvm::is_contained(options.toolFlags, flag))
        return llvm::createStringError("it needs --tool-flag=" + flag);
    for (const Step &step : run.schedule.steps) {
      if (llvm::Error error = valid.contains(step.str())
                                  ? llvm::Error::success()
                                  : bench.target.validate(step))
        return error;
      valid.insert(step.str());
    }
    return llvm::Error::success();
  };
  return compiler;
}

SeedFile readAll(const std::set<fs::path> &files, const SeedCompiler &compiler,
                 mlir::MLIRContext &context) {
  SeedFile all;
  for (const fs::path &path : files) {
    llvm::Expected<std::string> text = readProgramText(path.native());
    SeedFile file = text
                        ? splitSeedFile(*text, path.native(), compiler, context)
                        : SeedFile{{}, {toString(text.takeError())}};
    llvm::move(file.programs, std::back_inserter(all.programs));
    llvm::move(file.refusals, std::back_inserter(all.refusals));
    llvm::move(file.replacements, std::back_inserter(all.replacements));
  }
  return all;
}

void show(llvm::ArrayRef<std::string> notes) {
  for (const std::string &note : notes.take_front(kNotesShown))
    llvm::errs() << "  " << oneLine(note) << "\n";
}

} // namespace

llvm::Expected<std::vector<SeedProgram>>
readSeeds(llvm::ArrayRef<std::string> paths, CaseRunner &runner) {
  std::vector<SeedProgram> seeds;
  for (const std::string &path : paths) {
    llvm::Expected<std::set<fs::path>> files = listProgramFiles(path);
    if (!files)
      return files.takeError();
    auto all = runner.ask<SeedFile>(
        [&](const Workbench &bench) -> llvm::Expected<SeedFile> {
          return readAll(*files, compilerOf(bench, runner), bench.context);
        });
    if (!all)
      return llvm::createStringError("--seeds " + path + ": " +
                                     toString(all.takeError()));
    auto &[programs, refusals, replacements] = *all;
    if (programs.empty())
      return llvm::createStringError(
          "--seeds " + path + ": " +
          (files->empty()     ? "it has no .mlir file"
           : refusals.empty() ? "no file defines a func.func"
                              : "no function parses: " + refusals.front()));
    llvm::errs() << llvm::formatv(
        "Seeds in {0}: {1} from {2} file{3}; parts left out: {4}\n",
        oneLine(path), programs.size(), files->size(),
        files->size() == 1 ? "" : "s", refusals.size());
    show(refusals);
    if (!replacements.empty())
      llvm::errs() << "RUN lines that get other passes: " << replacements.size()
                   << "\n";
    show(replacements);
    if (runner.space().randomSchedules &&
        llvm::any_of(programs, std::mem_fn(&SeedProgram::keepsPasses)))
      llvm::errs() << "Half of the mutants in upstream dialects get drawn "
                      "passes, and the rest those of their RUN line\n";
    llvm::move(programs, std::back_inserter(seeds));
  }
  return seeds;
}

} // namespace shapefuzz
