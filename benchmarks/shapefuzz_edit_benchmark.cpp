// Measures what `pass` is worth: the share of random edits to a compiler's
// output that are findings, among those that mlir-runner shows to change a
// result.

#include "benchmarks/random_edit.h"
#include "benchmarks/runner_referee.h"
#include "benchmarks/transformer.h"
#include "check/case_runner.h"
#include "core/files.h"
#include "generator/generator.h"
#include "process/tool_run.h"
#include "targets/opt_flag.h"
#include "llvm/Support/FileSystem.h"

#include "targets/targets.h"
#include <CLI/CLI.hpp>

using namespace shapefuzz;
using namespace mlir;
using llvm::formatv;

namespace {

constexpr size_t kRefereeRuns = 60;
constexpr size_t kRefereeRunsOfModel = 12;
constexpr std::chrono::seconds kLimit{60};

struct Tally {
  /// Edits that change a result, those that do not, and those that stock tools
  /// cannot lower.
  unsigned changing = 0;
  unsigned harmless = 0;
  unsigned undecided = 0;
  /// Among `changing`: the findings with the inputs of `check`, and with the
  /// case's own.
  unsigned caught = 0;
  unsigned caughtByOwn = 0;

  std::string row(StringRef name) const {
    auto share = [&](unsigned count) {
      return changing ? formatv("{0:P1}", double(count) / changing).str() : "-";
    };
    return formatv("{0,-26}{1,9}{2,10}{3,9}{4,8}{5,8}{6,12}\n", name, harmless,
                   undecided, changing, caught, share(caught),
                   share(caughtByOwn));
  }
};

class EditBenchmark {
public:
  /// The runner's tool prints the file `output`, whatever it is given.
  EditBenchmark(CaseRunner &runner, std::string output, std::string missFolder)
      : runner(runner), output(std::move(output)),
        missFolder(std::move(missFolder)) {}

  void addGenerated(uint64_t seed, const CaseSpace &space) {
    Case generated =
        llvm::cantFail(generateCase(bytesFromSeed(seed), space, *context));
    Program original = parseWithoutSchedule(generated.program);
    Program compiled = compile(generated);
    if (generated.runs.empty() || !compiled)
      return;
    func::FuncOp function = lookupFunction(*original, "main");
    std::vector<Inputs> made = llvm::expectedToOptional(makeInputs(function, 0))
                                   .value_or(std::vector<Inputs>());
    std::vector<Inputs> like =
        llvm::expectedToOptional(makeInputs(function, seed + 1))
            .value_or(generated.runs);
    llvm::append_range(like, generated.runs);
    std::erase_if(generated.runs, [](const Inputs &run) {
      return llvm::any_of(run, std::mem_fn(&Tensor::alias));
    });
    measure("generated", *original, *compiled, made, generated.runs,
            drawRefereeRuns(function, like, kRefereeRuns, seed), {seed});
  }

  void addModel(Transformer model, uint64_t firstSeed, uint64_t edits) {
    Case given{.program = model.program(),
               .schedule = llvm::cantFail(
                   Schedule::parse("--inline --linalg-generalize-named-ops "
                                   "--linalg-fuse-elementwise-ops"))};
    std::vector<Inputs> refereeRuns;
    for (uint64_t seed = 1; seed <= kRefereeRunsOfModel; ++seed)
      refereeRuns.push_back(model.inputs(seed));
    measure("transformer", *parseWithoutSchedule(given.program),
            *compile(given), {model.inputs(0)}, {model.inputs(0)}, refereeRuns,
            llvm::to_vector(llvm::seq(firstSeed, firstSeed + edits)));
  }

  void print() const {
    llvm::outs() << formatv("{0,-26}{1,9}{2,10}{3,9}{4,8}{5,8}{6,12}\n",
                            "edits", "harmless", "undecided", "changing",
                            "caught", "share", "own inputs");
    for (const auto &[name, tally] : tallies)
      llvm::outs() << tally.row(name);
  }

private:
  Program parseWithoutSchedule(StringRef text) const {
    Program program = llvm::expectedToOptional(parseProgram(text, *context))
                          .value_or(nullptr);
    if (program)
      for (ModuleOp schedule :
           llvm::make_early_inc_range(program->getOps<ModuleOp>()))
        schedule.erase();
    return program;
  }

  /// Null if a pass fails.
  Program compile(const Case &tested) const {
    std::string text = tested.program;
    for (const Step &step : tested.schedule.steps) {
      std::string flag = optFlagFor(step);
      std::optional<ToolRun> run = llvm::expectedToOptional(
          runCompiler({SHAPEFUZZ_BIN_DIR "/shapefuzz-opt", flag}, text,
                      std::chrono::seconds(5)));
      if (!run || run->status != 0)
        return nullptr;
      text = run->output;
    }
    return parseWithoutSchedule(text);
  }

  Judgement judge(ModuleOp original, StringRef compiled,
                  const std::vector<Inputs> &runs) {
    llvm::cantFail(replaceFile(output, compiled, Durability::Cached));
    return runner
        .check({.program = printProgram(original),
                .runs = runs,
                .schedule = {.steps = {{"cse"}}}})
        .judgement;
  }

  void measure(const std::string &group, ModuleOp original, ModuleOp compiled,
               const std::vector<Inputs> &made, const std::vector<Inputs> &own,
               const std::vector<Inputs> &refereeRuns,
               ArrayRef<uint64_t> seeds) {
    if (refereeRuns.empty() || !lookupFunction(compiled, "main"))
      return;
    RunnerReferee referee(SHAPEFUZZ_LLVM_BIN_DIR, compiled,
                          lookupFunction(original, "main").getFunctionType(),
                          refereeRuns);
    // The compiler's own bug would catch every edit.
    if (!referee.works() ||
        isFinding(judge(original, printProgram(compiled), made).verdict) ||
        isFinding(judge(original, printProgram(compiled), own).verdict))
      return;
    for (uint64_t seed : seeds) {
      EditKind kind = kEditKinds[seed % std::size(kEditKinds)];
      std::optional<std::string> edited = editAtRandom(compiled, kind, seed);
      if (!edited)
        continue;
      std::optional<bool> isChanged =
          referee.isChangedBy(*parseWithoutSchedule(*edited));
      Judgement judgement;
      bool isCaughtByOwn = false;
      if (isChanged == true) {
        judgement = judge(original, *edited, made);
        isCaughtByOwn = isFinding(
            (own == made ? judgement : judge(original, *edited, own)).verdict);
        if (!isFinding(judgement.verdict))
          noteMiss(formatv("{0}-{1}", group, seed), original, compiled, *edited,
                   judgement);
      }
      for (const std::string &name :
           {std::string("all"), group, group + ": " + toString(kind).str()}) {
        Tally &tally = tallies[name];
        ++(!isChanged   ? tally.undecided
           : *isChanged ? tally.changing
                        : tally.harmless);
        tally.caught += isFinding(judgement.verdict);
        tally.caughtByOwn += isCaughtByOwn;
      }
    }
  }

  void noteMiss(const std::string &name, ModuleOp original, ModuleOp compiled,
                StringRef edited, const Judgement &judgement) const {
    llvm::errs() << "missed " << name << ": " << toString(judgement.verdict)
                 << ": " << judgement.message << "\n";
    if (missFolder.empty())
      return;
    llvm::ExitOnError orExit("shapefuzz-edit-benchmark: ");
    std::string stem = missFolder + "/" + name;
    orExit(makeFolder(missFolder));
    orExit(writeFile(stem + ".original.mlir", printProgram(original)));
    orExit(writeFile(stem + ".compiled.mlir", printProgram(compiled)));
    orExit(writeFile(stem + ".edited.mlir", edited));
  }

  std::unique_ptr<MLIRContext> context = createContext();
  CaseRunner &runner;
  std::string output;
  std::string missFolder;
  std::map<std::string, Tally> tallies;
};

} // namespace

int main(int argc, char **argv) {
  registerTargets();
  uint64_t seed = 0;
  uint64_t programs = 1000;
  uint64_t modelEdits = 15;
  std::string missFolder;
  CLI::App app("Prints the share of random edits to compiled programs that "
               "shapefuzz catches.");
  app.add_option("--seed", seed, "The first program's seed")
      ->capture_default_str();
  app.add_option("--programs", programs,
                 "Generated programs, with one edit each")
      ->capture_default_str();
  app.add_option("--model-edits", modelEdits,
                 "Edits to each transformer: one to three layers, f32 and f16")
      ->capture_default_str();
  app.add_option("--misses", missFolder, "Write each miss's programs here");
  CLI11_PARSE(app, argc, argv);

  llvm::ExitOnError orExit("shapefuzz-edit-benchmark: ");
  llvm::SmallString<128> scratch;
  orExit(llvm::errorCodeToError(
      llvm::sys::fs::createUniqueDirectory("shapefuzz-edits", scratch)));
  std::string tool = (scratch + "/opt").str();
  orExit(writeFile(
      tool,
      "#!/bin/sh\ncase \"$*\" in *--cse*) exec cat \"$0.out\";; esac\ncat\n"));
  std::filesystem::permissions(tool, std::filesystem::perms::owner_all);
  CaseSpace space =
      orExit(CaseRunner::create({.kind = &kTransformsTarget}, kLimit)).space();
  CaseRunner runner =
      orExit(CaseRunner::create({.kind = &kOptTarget, .tool = tool}, kLimit));

  EditBenchmark benchmark(runner, tool + ".out", missFolder);
  for (uint64_t number = 0; number < programs; ++number)
    benchmark.addGenerated(seed + number, space);
  for (StringRef type : {"f32", "f16"})
    for (unsigned layers = 1; layers <= 3 && modelEdits > 0; ++layers)
      benchmark.addModel({layers, *ElementType::parse(type)},
                         std::exchange(seed, seed + modelEdits), modelEdits);
  benchmark.print();
  std::filesystem::remove_all(scratch.c_str());
}
