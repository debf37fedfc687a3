#include "tools/command_line.h"

#include "reports/report.h"
#include "targets/targets.h"
#include "llvm/Config/llvm-config.h"

namespace shapefuzz {

static llvm::StringRef toString(ReportFormat format) {
  return std::array{"text", "markdown", "html",
                    "junit"}[static_cast<size_t>(format)];
}

static llvm::StringRef toString(SlurmRole role) {
  return std::array{"submit", "task", "merge"}[static_cast<size_t>(role)];
}

namespace {

void addSeed(CLI::App &app, auto &arguments, const std::string &help) {
  addNumber(app, "--seed", arguments.seed, 0, UINT64_MAX, help);
}

void addFolder(CLI::App &app, auto &arguments, const std::string &help) {
  app.add_option_function<std::string>(
         "--out",
         [&arguments](const std::string &folder) {
           if (folder.empty())
             throw CLI::ValidationError("--out", "the folder's name is empty");
           arguments.folder = folder;
         },
         help)
      ->type_name("DIR");
}

void addJobs(CLI::App &app, auto &arguments) {
  addNumber(app, "-j,--jobs", arguments.jobs, 1, 256,
            "Worker processes (default: 1)");
}

void addKnownBugs(CLI::App &app, auto &arguments) {
  addRepeatable(app, "--known-bugs", arguments.knownBugs,
                "A file of bugs that do not count as new")
      ->type_name("FILE");
}

void addNovelty(CLI::App &app, NoveltyArguments &arguments) {
  app.add_option(
         "--baseline", arguments.baseline,
         "An earlier build of --tool or --iree; what fails there too is "
         "not new")
      ->type_name("PATH");
  app.add_flag("--no-known-bugs", arguments.noKnownBugs,
               "Do not mark the bugs that shapefuzz ships with");
}

void addSeedFolders(CLI::App &app, auto &arguments) {
  addRepeatable(app, "--seeds", arguments.seedFolders,
                "A folder of your own .mlir files, to check and to mutate")
      ->type_name("DIR");
}

void addFunction(CLI::App &app, auto &arguments) {
  app.add_option_function<std::string>(
         "--function",
         [&arguments](const std::string &name) {
           arguments.function = name.substr(name.starts_with('@'));
         },
         "The one function to take (default: main for eval and with --input, "
         "or "
         "else all)")
      ->type_name("NAME");
}

void addProgram(CLI::App &app, auto &arguments) {
  app.add_option("FILE", arguments.file,
                 "An MLIR file, or - for standard input")
      ->required();
  addFunction(app, arguments);
  addRepeatable(
      app, "--input", arguments.inputs,
      "One argument: @a.npy, '2x3xi32=1 2 3 4 5 6', 2x3xi32=1, i32=5 or 20");
}

void describeFuzz(CLI::App &app, FuzzArguments &arguments) {
  addDuration(
      app, "--time", [&arguments](auto time) { arguments.time = time; },
      "Stop after this long (default, without --runs: 10m)");
  addNumber(app, "--runs", arguments.runs, 1, UINT64_MAX,
            "Stop after this many cases");
  addSeed(app, arguments, "Decides the cases (default: random)");
  addJobs(app, arguments);
  addFolder(app, arguments,
            "The campaign's folder, which is resumed (default: shapefuzz-out)");
  app.add_flag("--no-reduce", arguments.noReduce,
               "Keep findings as they were generated");
  addKnownBugs(app, arguments);
  addNovelty(app, arguments.novelty);
  app.add_option("--corpus", arguments.corpus,
                 "Where cases are kept for mutation; campaigns may share it "
                 "(default: in --out)")
      ->type_name("DIR");
  addSeedFolders(app, arguments);
  app.add_option(
         "--mutants", arguments.mutantPercent,
         "The percentage of cases that are mutants of the corpus (default 40)")
      ->type_name("N")
      ->check(CLI::Range(0, 100));
  app.add_flag("--no-feedback", arguments.noFeedback,
               "Draw each case afresh, and keep no corpus");
  addTarget(app, arguments.target);
}

void describeGen(CLI::App &app, GenArguments &arguments) {
  addSeed(app, arguments,
          "The first program's seed; the next has the next seed");
  app.get_option("--seed")->required();
  addNumber(app, "--count", arguments.count, 1, UINT64_MAX,
            "How many programs (default: 1)");
  addFolder(app, arguments, "Write DIR/SEED.mlir and not to standard output");
  addCaseSpace(app, arguments.target);
}

void describeEval(CLI::App &app, EvalArguments &arguments) {
  addProgram(app, arguments);
  addRepeatable(app, "--output", arguments.outputs,
                "One result: @a.npy writes it, - prints it");
  addChoice(app, "--chip", arguments.target.backend,
            llvm::ArrayRef<Backend>(allBackends()).drop_back().vec(),
            "The AMD GPU that compiled kernels are for");
  addDevice(app, arguments.target);
}

void describeGivenCase(CLI::App &app, CheckArguments &arguments) {
  addProgram(app, arguments);
  addSeed(app, arguments,
          "Decides the inputs and passes that were not given (default: 0)");
  addTarget(app, arguments.target);
}

void describeCheck(CLI::App &app, CheckArguments &arguments) {
  describeGivenCase(app, arguments);
  app.add_flag(
      "--git-bisect", arguments.gitBisect,
      "Exit as git bisect run expects: 0 good, 1 bad, 125 skip, 128 give up");
  app.add_flag(
      "--every-pass", arguments.everyPass,
      "Judge, try to prove and list each pass that changed the program");
  app.add_option("--out", arguments.findingFolder,
                 "Write a failure to this new folder, as a finding")
      ->type_name("DIR");
  addNovelty(app, arguments.novelty);
}

void describeLit(CLI::App &app, LitArguments &arguments) {
  app.add_option("PATH", arguments.paths, "Lit tests, or folders of them")
      ->required();
  addCompilers(app, arguments.target);
  app.get_option("--tool")->description(
      "Run the passes on this mlir-opt (default: on the linked MLIR)");
  app.get_option("--iree")
      ->description("Run them on the iree-opt of this folder")
      ->excludes("--tool");
  addJobs(app, arguments);
  addFolder(app, arguments,
            "Write each failure as a finding, below this new folder");
  addChoice(app, "--format", arguments.format,
            std::vector{ReportFormat::Text, ReportFormat::Junit},
            "The form of the report");
  addNovelty(app, arguments.novelty);
  addTimeout(app, arguments.target);
}

void describeReduce(CLI::App &app, ReduceArguments &arguments) {
  describeGivenCase(app, arguments);
  app.get_option("FILE")->description("An MLIR file, or a finding's folder");
  app.add_option("-o,--output", arguments.outputFile,
                 "Write the result here, and not to standard output")
      ->type_name("FILE");
  app.add_option("--test", arguments.testScript,
                 "A program that gets a candidate's file, and exits with 0 if "
                 "it is interesting")
      ->type_name("SCRIPT");
  addDuration(
      app, "--time", [&arguments](auto time) { arguments.time = time; },
      "Write the best result after this long");
  addJobs(app, arguments);
}

void describeReplay(CLI::App &app, ReplayArguments &arguments) {
  app.add_option("PATH", arguments.paths,
                 "Regression cases, findings, or folders of either")
      ->required();
  app.add_option("--history", arguments.history,
                 "Keep each case's status here, and exit with 1 only for a "
                 "case that has begun to fail since the last run")
      ->type_name("FILE");
  addCompilers(app, arguments.target);
  addDevice(app, arguments.target);
  addTimeout(app, arguments.target);
}

void describeKeep(CLI::App &app, KeepArguments &arguments) {
  app.add_option("FINDING", arguments.file, "A finding's folder")->required();
  addFolder(app, arguments, "The regression corpus (default: corpus)");
  app.add_option("--name", arguments.name,
                 "The case's name (default: from its blame)")
      ->type_name("NAME");
  addCompilers(app, arguments.target);
  addDevice(app, arguments.target);
  addTimeout(app, arguments.target);
}

void describeKnown(CLI::App &app, KnownArguments &arguments) {
  app.add_option("FINDING", arguments.paths,
                 "The folders of reduced findings, or regression cases, that "
                 "show one bug")
      ->required();
  app.add_option(
         "--link", arguments.link,
         "Where the bug is reported; an entry with this link is extended")
      ->required()
      ->type_name("URL");
  app.add_option("--name", arguments.name,
                 "The entry's name (default: from its blame)")
      ->type_name("NAME");
  app.add_option("-o,--output", arguments.outputFile,
                 "The file to add to (default: known-bugs.json)")
      ->type_name("FILE");
  addCompilers(app, arguments.target);
}

void describeReport(CLI::App &app, ReportArguments &arguments) {
  app.add_option("DIR", arguments.file, "A campaign's folder")->required();
  addChoice(app, "--format", arguments.format,
            std::vector{ReportFormat::Text, ReportFormat::Markdown,
                        ReportFormat::Html, ReportFormat::Junit},
            "The form of the report");
  app.add_option("-o,--output", arguments.outputFile,
                 "Write it here, and not to standard output")
      ->type_name("FILE");
}

void describeMerge(CLI::App &app, MergeArguments &arguments) {
  app.add_option("DIR", arguments.paths, "The campaigns' folders")->required();
  addFolder(app, arguments, "The combined campaign");
  app.get_option("--out")->required();
  addKnownBugs(app, arguments);
}

void describeSlurm(CLI::App &app, SlurmArguments &arguments) {
  addNumber(app, "--tasks", arguments.tasks, 1, 100000,
            "The size of the job array");
  app.get_option("--tasks")->required();
  addRepeatable(app, "--sbatch", arguments.sbatchFlags,
                "A flag for sbatch: --sbatch=--partition=gpu")
      ->type_name("FLAG");
  app.add_flag("--wait", arguments.wait,
               "Wait for the merged findings, and exit as fuzz does");
  app.add_flag("--dry-run", arguments.dryRun,
               "Print the commands, and submit nothing");
  addChoice(app, "--role", arguments.role,
            std::vector{SlurmRole::Submit, SlurmRole::Task, SlurmRole::Merge},
            "");
  app.get_option("--role")->group("");
  app.add_option("--submission", arguments.submission)->group("");
  describeFuzz(app, arguments);
}

void describeProve(CLI::App &app, ProveArguments &arguments) {
  app.add_option("BEFORE", arguments.file, "The original")->required();
  app.add_option("AFTER", arguments.afterFile, "What it was turned into")
      ->required();
  addFunction(app, arguments);
}

struct Command {
  template <typename Arguments>
  Command(const char *name, const char *job,
          void (*addFlags)(CLI::App &, Arguments &),
          CommandResult (*run)(const Arguments &),
          std::vector<std::string> examples)
      : name(name), job(job), examples(std::move(examples)),
        describe([=](CLI::App &app, Invocation &invocation) {
          auto arguments = std::make_shared<Arguments>();
          if constexpr (std::is_same_v<Arguments, SlurmArguments>)
            arguments->words = invocation.words;
          addFlags(app, *arguments);
          app.add_flag("--json", arguments->json, "Print one JSON object");
          app.callback([=, &invocation] {
            invocation.json = arguments->json;
            if constexpr (std::is_same_v<Arguments, CheckArguments>)
              invocation.gitBisect = arguments->gitBisect;
            invocation.run = [=] { return run(*arguments); };
          });
        }) {}

  const char *name;
  const char *job;
  std::vector<std::string> examples;
  std::function<void(CLI::App &, Invocation &)> describe;
};

const Command kCommands[] = {
    {"fuzz",
     "Run a campaign, and write a report for each distinct failure",
     describeFuzz,
     fuzzCommand,
     {"fuzz --time 60s",
      "fuzz --target transforms --time 8h -j 16 --out nightly",
      "fuzz --chip gfx1100 --pipeline mma --runs 500"}},
    {"gen",
     "Write random programs",
     describeGen,
     genCommand,
     {"gen --seed 7", "gen --seed 0 --count 100 --out programs"}},
    {"eval",
     "Run a function in the interpreter",
     describeEval,
     evalCommand,
     {"eval a.mlir --input '2x3xi32=1 2 3 4 5 6'",
      "eval a.mlir --input @x.npy --output @y.npy"}},
    {"check",
     "Take one program through a compiler and every oracle",
     describeCheck,
     checkCommand,
     {"check a.mlir --target transforms --passes '--canonicalize --cse'",
      "check a.mlir --chip gfx1100 --json",
      "check a.mlir --target opt --tool build/bin/mlir-opt"}},
    {"lit",
     "Check the functions of lit tests under the passes of their RUN lines",
     describeLit,
     litCommand,
     {"lit mlir/test/Dialect/Linalg --tool build/bin/mlir-opt -j 16",
      "lit Codegen/Common/test --iree build/tools --baseline main/tools --out "
      "findings"}},
    {"prove",
     "Prove with Z3 that AFTER agrees with BEFORE wherever BEFORE is defined",
     describeProve,
     proveCommand,
     {"prove before.mlir after.mlir"}},
    {"reduce",
     "Make a failing program small, and keep the same bug",
     describeReduce,
     reduceCommand,
     {"reduce shapefuzz-out/findings/ID",
      "reduce big.mlir --target transforms --passes=--canonicalize -o "
      "small.mlir",
      "reduce big.mlir --test ./interesting.sh -j 8 --time 10m"}},
    {"bisect",
     "Check one program on several compilers, and name the first that fails",
     describeGivenCase,
     bisectCommand,
     {"bisect a.mlir --iree 3.6.0/bin --iree 3.7.0/bin",
      "bisect a.mlir --passes=--cse --tool mlir-opt-19 --tool mlir-opt-22"}},
    {"replay",
     "Run regression cases or findings again",
     describeReplay,
     replayCommand,
     {"replay corpus", "replay nightly/findings --iree build/tools"}},
    {"keep",
     "Add a finding to the regression corpus",
     describeKeep,
     keepCommand,
     {"keep nightly/findings/ID --name stale_index"}},
    {"known",
     "Add a finding to a known-bugs file, so that it fails no job",
     describeKnown,
     knownCommand,
     {"known nightly/findings/ID --link "
      "https://github.com/llvm/llvm-project/issues/220505"}},
    {"report",
     "Show a campaign",
     describeReport,
     reportCommand,
     {"report nightly", "report nightly --format html -o nightly.html"}},
    {"merge",
     "Combine campaigns",
     describeMerge,
     mergeCommand,
     {"merge monday tuesday --out week"}},
    {"slurm",
     "Run a campaign as a Slurm job array, and merge its findings",
     describeSlurm,
     slurmCommand,
     {"slurm --tasks 32 -j 8 --time 8h --out /shared/nightly"}},
    {"doctor",
     "List the compilers and devices found, and test each",
     +[](CLI::App &app, DoctorArguments &arguments) {
       addRepeatable(app, "--iree", arguments.irees,
                     "The folder of an iree-compile to test (default: from "
                     "PATH, and in a checkout those of './run iree')")
           ->type_name("DIR");
     },
     doctorCommand,
     {"doctor"}},
};

std::string formatExamples(llvm::ArrayRef<std::string> examples) {
  return "Examples:\n  shapefuzz " + llvm::join(examples, "\n  shapefuzz ");
}

} // namespace

void describeCommandLine(CLI::App &app, Invocation &invocation) {
  registerTargets();
  app.name("shapefuzz");
  app.description("Finds miscompiles in MLIR-based GPU compilers.");
  app.set_version_flag("--version", std::string("shapefuzz ") +
                                        kShapefuzzVersion +
                                        " (MLIR " LLVM_VERSION_STRING ")");
  app.require_subcommand(0, 1);
  std::vector<std::string> examples;
  for (const Command &command : kCommands) {
    CLI::App &subcommand = *app.add_subcommand(command.name, command.job);
    command.describe(subcommand, invocation);
    subcommand.footer(formatExamples(command.examples));
    examples.push_back(command.examples.front());
  }
  app.footer(formatExamples(examples) +
             "\n\nExit status: 0 nothing wrong, 1 a finding, 2 bad usage or "
             "input, 3 no conclusion.");
}

void describeFuzzerCommandLine(CLI::App &app, FuzzerArguments &arguments) {
  registerTargets();
  app.name("shapefuzz-fuzzer");
  app.description("Finds miscompiles in MLIR, as a libFuzzer target.");
  addTarget(app, arguments.target);
  addKnownBugs(app, arguments);
  app.get_option("--known-bugs")
      ->description("A file of bugs on which it does not abort");
  addSeedFolders(app, arguments);
  app.set_help_flag("--help", "Print this; -help=1 lists libFuzzer's flags");
  app.footer("Write each flag as --flag=value. The target is gpu or transforms."
             "\n\nExample:\n  shapefuzz-fuzzer --target=transforms -fork=8 "
             "-max_total_time=3600 corpus");
}

} // namespace shapefuzz
