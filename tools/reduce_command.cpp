#include "core/files.h"
#include "core/npy.h"
#include "core/tensor_text.h"
#include "process/vetting.h"
#include "reduce/reducer.h"
#include "reports/finding.h"
#include "reports/quoting.h"
#include "tools/argument_values.h"
#include "tools/given_file.h"
#include "triage/signature.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include "generator/generator.h"
#include <csignal>
#include <nlohmann/json.hpp>

namespace shapefuzz {

using llvm::createStringError;
using llvm::StringRef;
using Clock = std::chrono::steady_clock;
namespace fs = llvm::sys::fs;

namespace {

/// A crash may not show on the first check.
constexpr unsigned kFirstChecks = 4;
/// Larger inputs go into files beside the result.
constexpr size_t kMostElementsInCommand = 256;

volatile std::sig_atomic_t interrupted = 0;

struct Result {
  Reduced reduced;
  /// Absent with `--test`.
  std::optional<Schedule> scheduleBefore;
  /// The guilty pass alone, where the result needs more than that.
  std::optional<Reduced> onePass;
};

/// One run of the command.
class Session {
public:
  explicit Session(const ReduceArguments &arguments) : arguments(arguments) {}

  llvm::Error checkOutputPath() const;
  llvm::Expected<Result> reduce();
  llvm::Error deliver(const Result &result) const;

private:
  llvm::Expected<std::string> readInput(StringRef path) const;
  ReduceOptions options() const;
  llvm::Expected<Result> reduceWithTest();
  llvm::Expected<Result> reduceStoredFinding();
  llvm::Expected<Result> reduceFile();
  llvm::Expected<Result> reduceReport(CaseRunner &runner, const Report &finding,
                                      bool keepSchedule);
  llvm::Expected<std::string> commandFor(const Reduced &reduced,
                                         StringRef file) const;

  const ReduceArguments &arguments;
  Clock::time_point start = Clock::now();
};

llvm::Error Session::checkOutputPath() const {
  std::filesystem::path output = arguments.outputFile;
  if (output.empty())
    return llvm::Error::success();
  std::string folder = output.has_parent_path() ? output.parent_path() : ".";
  if (isInputFile(output.native(), arguments) ||
      fs::equivalent(arguments.testScript, output.native()) ||
      (fs::equivalent(arguments.file, folder) && fs::exists(output.native())))
    return createStringError("-o " + arguments.outputFile +
                             " would overwrite the input");
  std::error_code ignored;
  if (fs::is_directory(output.native()))
    return createStringError("-o " + arguments.outputFile + " is a folder");
  if (!std::filesystem::is_other(output, ignored) &&
      (!fs::is_directory(folder) || !fs::can_write(folder)))
    return createStringError("-o " + arguments.outputFile +
                             ": there is no folder " + folder + " to write to");
  return llvm::Error::success();
}

/// A pipe does not tell which file it carries, so its text is compared.
llvm::Expected<std::string> Session::readInput(StringRef path) const {
  llvm::Expected<std::string> text = readProgramText(path);
  if (text && !fs::is_regular_file(path) &&
      fs::is_regular_file(arguments.outputFile) &&
      llvm::expectedToOptional(readProgramText(arguments.outputFile)) == *text)
    return createStringError("-o " + arguments.outputFile +
                             " would overwrite the input");
  return text;
}

void showProgress(const ReductionProgress &progress) {
  static Clock::time_point shown;
  if (Clock::now() - shown < std::chrono::milliseconds(100))
    return;
  shown = Clock::now();
  llvm::errs() << llvm::formatv("\r\x1b[K{0} ops, {1} candidates: {2}",
                                progress.ops, progress.candidates,
                                progress.reduction);
}

ReduceOptions Session::options() const {
  // From here on there is a result to write. A second signal ends the process.
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (int signal : {SIGINT, SIGTERM})
    sigaction(signal, &action, nullptr);

  ReduceOptions options{.makeInputs = makeInputs,
                        .jobs = arguments.jobs,
                        .inputSeed = arguments.seed.value_or(0)};
  options.shouldStop = [this] {
    return interrupted ||
           (arguments.time && Clock::now() - start >= *arguments.time);
  };
  if (llvm::errs().is_displayed())
    options.onProgress = showProgress;
  // A stream would get one candidate after another.
  if (!arguments.outputFile.empty() && arguments.outputFile != "-" &&
      !fs::equivalent(arguments.outputFile, "/dev/stdout") &&
      (fs::is_regular_file(arguments.outputFile) ||
       !fs::exists(arguments.outputFile)))
    options.onSmaller = [this](const Report &report) {
      // The last write reports the error.
      llvm::consumeError(
          writeFile(arguments.outputFile, report.tested.program));
    };
  return options;
}

llvm::Expected<Result> Session::reduceWithTest() {
  std::filesystem::path file = arguments.file;
  if (fs::is_directory(arguments.file))
    file /= CaseFiles(CaseVersion::Original).program;
  llvm::Expected<std::string> text = readInput(file.native());
  if (!text)
    return text.takeError();
  std::string script = arguments.testScript;
  if (llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(script);
      found && !fs::exists(script))
    script = *found;
  if (!fs::can_execute(script))
    return createStringError(
        "--test " + script +
        (fs::exists(script) ? " is not executable" : " does not exist"));
  llvm::Expected<Reduced> reduced =
      reduceText(*text,
                 {std::filesystem::absolute(script),
                  file == "-" ? "input.mlir" : file.filename(),
                  arguments.target.passLimit},
                 options());
  if (!reduced)
    return llvm::createFileError(file.native(), reduced.takeError());
  return Result{std::move(*reduced)};
}

/// The program is reduced under the passes that the user will run it with. They
/// are then cut for the command, and the guilty one gets a case of its own.
llvm::Expected<Result> Session::reduceReport(CaseRunner &runner,
                                             const Report &finding,
                                             bool keepSchedule) {
  ReduceOptions chosen = options();
  chosen.cutSchedule = !keepSchedule;
  Result result{.scheduleBefore = finding.tested.schedule};
  Reduced &reduced = result.reduced;
  if (llvm::Error error =
          reduceFinding(runner, finding, chosen).moveInto(reduced))
    return llvm::createFileError(arguments.file, std::move(error));
  if (!keepSchedule || !reduced.finished)
    return result;

  chosen.onSmaller = nullptr;
  chosen.cutSchedule = true;
  chosen.cutProgram = false;
  // What follows only adds to a result, so a flaky failure loses nothing.
  if (std::optional<Reduced> cut = llvm::expectedToOptional(
          reduceFinding(runner, reduced.report, chosen));
      cut && cut->finished &&
      cut->report.tested.program == reduced.report.tested.program) {
    reduced.report = std::move(cut->report);
    reduced.hasMadeInputs = cut->hasMadeInputs;
    reduced.candidates += cut->candidates;
  }
  chosen.cutProgram = true;
  if (reduced.report.tested.schedule.steps.size() > 1)
    if (std::optional<Reduced> alone = llvm::expectedToOptional(
            reduceFinding(runner, reduced.report, chosen));
        alone && alone->report.tested.schedule.steps.size() == 1)
      result.onePass = std::move(alone);
  return result;
}

llvm::Expected<Result> Session::reduceStoredFinding() {
  if (!arguments.inputs.empty() || arguments.target.passes ||
      !arguments.target.pipeline.empty())
    return createStringError("a finding brings its own inputs and passes; to "
                             "choose others, reduce its original.mlir");
  llvm::Expected<Finding> finding = readFinding(arguments.file);
  if (!finding)
    return finding.takeError();
  Report report = finding->smallest();
  if (!isFinding(report.judgement.verdict))
    return createStringError(arguments.file +
                             " does not fail: its verdict is " +
                             toString(report.judgement.verdict));
  if (llvm::Error error = vetProgram(
          report.tested.program, CaseFiles(finding->smallestVersion()).program))
    return llvm::createFileError(arguments.file, std::move(error));
  llvm::Expected<TargetOptions> stored = parseFlags(report.setup.flags);
  llvm::Expected<TargetOptions> target =
      stored ? overrideTarget(*stored, arguments.target) : stored.takeError();
  llvm::Expected<CaseRunner> runner =
      target ? CaseRunner::create(*target, arguments.target.passLimit)
             : target.takeError();
  if (!runner)
    return runner.takeError();
  if (std::optional<Configuration> &configuration =
          report.tested.schedule.configuration) {
    configuration->backend = target->backend.value_or(configuration->backend);
    configuration->flags = target->ireeFlags;
    configuration->lowering = target->lowering;
  }
  llvm::Expected<Result> result =
      reduceReport(*runner, report, /*keepSchedule=*/false);
  // Another compiler's result does not belong to this finding.
  if (!result || !arguments.outputFile.empty() ||
      runner->setup().compiler != report.setup.compiler)
    return result;
  finding->reduced = result->reduced.report;
  finding->reductionPending = !result->reduced.finished;
  if (llvm::Error error = writeFinding(arguments.file, *finding))
    llvm::errs() << "The finding keeps its old form: "
                 << toString(std::move(error)) << "\n";
  return result;
}

llvm::Expected<Result> Session::reduceFile() {
  llvm::Expected<TargetOptions> target = parseTargetOptions(arguments.target);
  if (!target)
    return target.takeError();
  llvm::Expected<std::string> text = readInput(arguments.file);
  if (!text)
    return text.takeError();
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, arguments.target.passLimit);
  if (!runner)
    return runner.takeError();
  Report report;
  for (unsigned check = 0;
       check < kFirstChecks && !isFinding(report.judgement.verdict); ++check) {
    llvm::Expected<CheckedFile> checked = checkText(*text, arguments, *runner);
    if (!checked)
      return checked.takeError();
    report = checked->summary();
  }
  if (!isFinding(report.judgement.verdict))
    return createStringError(
        arguments.file +
        " does not fail, so there is nothing to reduce. Its verdict is " +
        toString(report.judgement.verdict) + ": " + report.judgement.message);
  // Random passes are drawn to fit a program, so they are no choice of the
  // user's.
  return reduceReport(*runner, report,
                      /*keepSchedule=*/!runner->space().randomSchedules);
}

llvm::Expected<Result> Session::reduce() {
  llvm::Expected<Result> result =
      !arguments.testScript.empty()      ? reduceWithTest()
      : fs::is_directory(arguments.file) ? reduceStoredFinding()
                                         : reduceFile();
  if (llvm::errs().is_displayed())
    llvm::errs() << "\r\x1b[K";
  return result;
}

llvm::Expected<std::string> Session::commandFor(const Reduced &reduced,
                                                StringRef file) const {
  if (!arguments.testScript.empty())
    return shellCommand({arguments.testScript, file.str()});
  Report report = reduced.report;
  Inputs inputs =
      std::exchange(report.judgement.inputs, std::nullopt).value_or(Inputs());
  std::vector<std::string> words =
      checkCommandFor(report, CaseVersion::Original);
  llvm::replace(words, CaseFiles(CaseVersion::Original).program, file.str());
  llvm::erase(words, std::string("--function=") + kMainFunction);
  if (arguments.target.passLimit != kDefaultPassLimit)
    words.push_back("--timeout=" +
                    std::to_string(arguments.target.passLimit.count()));
  if (reduced.hasMadeInputs && arguments.seed)
    words.push_back("--seed=" + std::to_string(*arguments.seed));
  for (const Tensor &input : reduced.hasMadeInputs ? Inputs() : inputs) {
    if (input.elements.size() <= kMostElementsInCommand ||
        !fs::is_regular_file(arguments.outputFile)) {
      words.push_back("--input=" + formatTensor(input));
      continue;
    }
    // A name that follows from the contents overwrites nothing else.
    std::string bytes = encodeNpy(input);
    std::string name = arguments.outputFile + "." + idOf(bytes) + ".npy";
    if (llvm::Error error = writeFile(name, bytes))
      return error;
    words.push_back("--input=@" + name);
  }
  return shellCommand(words);
}

size_t countSteps(const Schedule &schedule) {
  return schedule.configuration ? schedule.configuration->flags.size()
                                : schedule.steps.size();
}

nlohmann::ordered_json toJson(const Result &result, StringRef command,
                              StringRef onePassCommand) {
  const Reduced &reduced = result.reduced;
  nlohmann::ordered_json json = {{"format_version", kFormatVersion}};
  if (result.scheduleBefore) {
    json = toJson(reduced.report);
    json["steps_before"] = countSteps(*result.scheduleBefore);
    json["steps"] = countSteps(reduced.report.tested.schedule);
  }
  json["ops_before"] = reduced.opsBefore;
  json["ops"] = reduced.ops;
  json["candidates"] = reduced.candidates;
  json["finished"] = reduced.finished;
  json["program"] = reduced.report.tested.program;
  json["reproduce"] = command;
  if (result.onePass)
    json["one_pass"] = {{"ops", result.onePass->ops},
                        {"program", result.onePass->report.tested.program},
                        {"reproduce", onePassCommand}};
  return json;
}

std::string toText(const Result &result, double seconds, StringRef command,
                   StringRef onePassCommand) {
  const Reduced &reduced = result.reduced;
  const Judgement &judgement = reduced.report.judgement;
  std::string text = llvm::formatv("Reduced from {0} ops to {1}",
                                   reduced.opsBefore, reduced.ops);
  const Schedule &schedule = reduced.report.tested.schedule;
  if (result.scheduleBefore &&
      countSteps(*result.scheduleBefore) > countSteps(schedule))
    text +=
        llvm::formatv(" and the {0} from {1} to {2}",
                      schedule.configuration ? "flags" : "passes",
                      countSteps(*result.scheduleBefore), countSteps(schedule));
  text += llvm::formatv(", in {0:f1} s with {1} candidates.\n", seconds,
                        reduced.candidates);
  if (!reduced.finished)
    text += "It was stopped early. Reduce the result to go on.\n";
  if (result.scheduleBefore)
    text += toString(judgement.verdict).str() + ": " +
            oneLine(judgement.message) + "\n";
  if (judgement.blame)
    text += "  blame     " + oneLine(formatBlame(*judgement.blame)) + "\n";
  text += "  reproduce " + printable(command) + "\n";
  if (result.onePass)
    text += "\nThe guilty pass alone fails on this:\n" +
            printable(result.onePass->report.tested.program) + "  reproduce " +
            printable(onePassCommand) + "\n";
  return text;
}

llvm::Error Session::deliver(const Result &result) const {
  const std::string &program = result.reduced.report.tested.program;
  bool toFile = !arguments.outputFile.empty();
  if (llvm::Error error = toFile ? writeFile(arguments.outputFile, program)
                                 : llvm::Error::success()) {
    llvm::errs() << program;
    return error;
  }
  std::string command;
  std::string onePassCommand;
  if (llvm::Error error =
          commandFor(result.reduced,
                     toFile ? arguments.outputFile : "reduced.mlir")
              .moveInto(command))
    return error;
  if (result.onePass)
    if (llvm::Error error = commandFor(*result.onePass, "one-pass.mlir")
                                .moveInto(onePassCommand))
      return error;
  double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  if (arguments.json) {
    nlohmann::ordered_json json = toJson(result, command, onePassCommand);
    json["seconds"] = seconds;
    if (toFile)
      json["output"] = arguments.outputFile;
    llvm::outs() << formatJson(json);
    return llvm::Error::success();
  }
  if (!toFile)
    (llvm::outs() << program).flush();
  (toFile ? llvm::outs() : llvm::errs())
      << toText(result, seconds, command, onePassCommand);
  return llvm::Error::success();
}

} // namespace

CommandResult reduceCommand(const ReduceArguments &arguments) {
  Session session(arguments);
  if (llvm::Error error = session.checkOutputPath())
    return error;
  llvm::Expected<Result> result = session.reduce();
  if (!result)
    return result.takeError();
  if (llvm::Error error = session.deliver(*result))
    return error;
  return ExitStatus::Fine;
}

} // namespace shapefuzz
