#include "targets/iree/iree_compiler.h"

#include "core/tool_run.h"
#include "oracle/interpreter/interpreter.h"
#include "targets/iree/configurations.h"
#include "targets/iree/pass_log.h"
#include "targets/opt_flag.h"

namespace shapefuzz::iree {

using llvm::Expected;
using llvm::StringRef;
using std::chrono::seconds;

namespace {

constexpr const char *kGeneric = "--mlir-print-op-generic";
/// Releases lay the bits of an i1 constant out differently.
constexpr const char *kNoHex =
    "--mlir-print-elementsattrs-with-hex-if-larger=-1";
constexpr const char *kModuleScope = "--mlir-print-ir-module-scope";
/// Prints each executable once, when its pipelines are chosen.
constexpr const char *kShowDispatches =
    "--mlir-print-ir-before=iree-hal-translate-target-executable-variants";

Phase lastPhaseOf(const CompileJob &job) {
  return job.configuration.depth == Depth::Module ? Phase::Module
                                                  : Phase::DispatchCreation;
}

bool knowsAllOps(mlir::ModuleOp program) {
  return llvm::all_of(program.getOps<mlir::func::FuncOp>(), canInterpret);
}

/// The entry point of the n-th `flow.dispatch` of `function`, in generic form.
StringRef nthDispatch(StringRef module, StringRef function, unsigned n) {
  StringRef rest = module.split("sym_name = \"" + function.str() + "\"").second;
  rest = rest.split("\"util.func\"").first;
  for (unsigned skipped = 0; skipped <= n; ++skipped)
    rest = rest.split("\"flow.dispatch\"(").second;
  return rest.split("::@").second.split(']').first;
}

} // namespace

InvocationResult IreeCompiler::invoke(const CompileJob &job, Phase stop,
                                      llvm::ArrayRef<std::string> moreFlags) {
  Invocation invocation{job.text, release.flagsFor(job), stop, job.limit};
  llvm::append_range(invocation.flags, moreFlags);
  invocation.flags.emplace_back(kNoHex);
  return release.library.invoke(invocation);
}

Expected<ModuleRunner> IreeCompiler::runnerFor(Backend backend) {
  if (auto known = runners.find(backend); known != runners.end())
    return known->second;
  ModuleRunner runner{.tool = release.files.runTool,
                      .withholdsUnreadArguments =
                          release.syntax < IreeVersion{3, 9}};
  if (std::optional<Chip> chip = chipOf(backend))
    if (llvm::Error error = findDevice(device, *chip).moveInto(runner.gpu))
      return error;
  return runners[backend] = runner;
}

std::string IreeCompiler::deviceName(Backend backend) {
  Expected<ModuleRunner> runner = runnerFor(backend);
  if (!runner)
    return toString(runner.takeError());
  return runner->gpu ? runner->gpu->name : "host";
}

bool IreeCompiler::isEmulated(Backend backend) {
  std::optional<ModuleRunner> runner =
      llvm::expectedToOptional(runnerFor(backend));
  return runner && runner->gpu && runner->gpu->isEmulator;
}

Expected<std::string> IreeCompiler::write(mlir::ModuleOp program) {
  return writeForIree(program, release.syntax);
}

Expected<Program> IreeCompiler::read(StringRef generic,
                                     mlir::MLIRContext &context) {
  return readIreeDump(generic, context);
}

Expected<std::string> IreeCompiler::toGenericForm(StringRef text,
                                                  seconds limit) const {
  InvocationResult parsed =
      release.library.invoke({text, {kGeneric, kNoHex}, Phase::Parsed, limit});
  if (parsed.failure)
    return llvm::createStringError(parsed.failure->message);
  return std::move(parsed.output);
}

std::string IreeCompiler::toCustomForm(StringRef generic) {
  InvocationResult parsed =
      release.library.invoke({generic, {}, Phase::Parsed, kQuestionLimit});
  return (parsed.failure ? generic : parsed.output).str() + "\n";
}

Expected<std::string>
IreeCompiler::toInterpretableForm(StringRef text, mlir::MLIRContext &context) {
  Expected<std::string> generic = toGenericForm(text, kQuestionLimit);
  if (!generic)
    return generic.takeError();
  // The input conversion is then taken on trust, so it is the second choice.
  if (std::optional<Program> plain =
          llvm::expectedToOptional(read(*generic, context));
      plain && knowsAllOps(**plain))
    return printProgram(**plain);
  InvocationResult converted = invoke(
      {text.str(), {Backend::Cpu}, kQuestionLimit}, Phase::Input, {kGeneric});
  if (converted.failure)
    return makeError(Verdict::Unsupported, "IREE's input conversion fails: " +
                                               converted.failure->message);
  Expected<Program> program = read(converted.output, context);
  if (!program)
    return program.takeError();
  return printProgram(**program);
}

Build IreeCompiler::compile(const CompileJob &job) {
  Phase stop = lastPhaseOf(job);
  InvocationResult result =
      invoke(job, stop, {stop == Phase::Module ? kShowDispatches : kGeneric});
  return {std::move(result.output), findDispatches(result.log),
          std::move(result.failure)};
}

Expected<std::vector<ModuleResult>>
IreeCompiler::run(StringRef module, Backend backend,
                  mlir::func::FuncOp function, const Inputs &inputs,
                  seconds limit) {
  Expected<ModuleRunner> runner = runnerFor(backend);
  if (!runner)
    return runner.takeError();
  return runner->run(module, function, inputs, limit);
}

std::optional<RunningPass>
IreeCompiler::findFailingPass(const CompileJob &job) {
  // With these flags a dump is little more than its banner.
  InvocationResult result =
      invoke(job, lastPhaseOf(job),
             {"--mlir-print-ir-before-all", "--mlir-print-ir-after-all",
              kModuleScope, "--mlir-print-skip-regions",
              "--mlir-print-local-scope", "--mlir-print-assume-verified"});
  if (!result.failure)
    return std::nullopt;
  std::optional<RunningPass> pass = findUnfinishedPass(
      splitLog(result.log), llvm::is_contained({Verdict::Crash, Verdict::Hang},
                                               result.failure->verdict));
  if (pass)
    pass->outOfTime = result.failure->verdict == Verdict::Hang;
  return pass;
}

std::string IreeCompiler::programBefore(const CompileJob &job,
                                        const RunningPass &pass) {
  InvocationResult result =
      invoke(job, lastPhaseOf(job),
             {"--mlir-print-ir-before=" + pass.step.pass, kModuleScope});
  std::vector<LogEntry> log = splitLog(result.log);
  if (pass.earlierRuns >= log.size())
    return "";
  // What a dying compiler prints follows the module's last line.
  StringRef ir = log[pass.earlierRuns].ir;
  return ir.take_front(ir.rfind("\n}") + 2).str() + "\n";
}

std::vector<PassDump> IreeCompiler::traceToDispatches(const CompileJob &job,
                                                      StringRef function) {
  std::vector<PassDump> dumps = {
      {{},
       llvm::expectedToOptional(toGenericForm(job.text, job.limit))
           .value_or("")}};
  InvocationResult result =
      invoke(job, Phase::DispatchCreation,
             {"--mlir-print-ir-after-all", "--mlir-print-ir-after-change",
              kModuleScope, kGeneric});
  std::string symbol = "sym_name = \"" + function.str() + "\"";
  // Constant evaluation compiles modules of its own, and a pass that only runs
  // other passes repeats the last one's dump.
  for (const LogEntry &entry : splitLog(result.log))
    if (entry.ir.contains(symbol) &&
        entry.ir != StringRef(dumps.back().text).rtrim())
      dumps.push_back({stepOf(entry), entry.ir.str()});
  return dumps;
}

std::optional<PartialBuild> IreeCompiler::compileUpTo(const CompileJob &job,
                                                      StringRef function,
                                                      unsigned dispatch) {
  InvocationResult result = invoke(
      job, Phase::Module,
      {llvm::formatv("--iree-flow-break-dispatch=@{0}:{1}", function, dispatch),
       // Constant evaluation would look for the function in modules of its own.
       "--iree-opt-const-eval=false",
       "--mlir-print-ir-after=iree-flow-insert-debug-target-at-ordinal",
       kShowDispatches});
  std::vector<LogEntry> log = splitLog(result.log);
  auto cut = llvm::find_if(log, [](const LogEntry &entry) {
    return entry.kind == LogEntry::Kind::After;
  });
  if (result.failure || cut == log.end())
    return std::nullopt;
  std::string meaning =
      llvm::expectedToOptional(toGenericForm(cut->ir, job.limit)).value_or("");
  Dispatch last{nthDispatch(meaning, function, dispatch).str()};
  if (last.name.empty())
    return std::nullopt;
  // Equal dispatches are merged, under the number of the first.
  auto withoutNumber = [](StringRef name) {
    return name.rsplit("_dispatch_").second.drop_while(llvm::isDigit);
  };
  for (const Dispatch &compiled : findDispatches(result.log))
    if (compiled.name == last.name ||
        (last.pipeline.empty() &&
         withoutNumber(compiled.name) == withoutNumber(last.name)))
      last = {last.name, compiled.pipeline, compiled.traits};
  return PartialBuild{std::move(result.output), last, meaning};
}

std::vector<std::string>
IreeCompiler::detours(const Configuration &configuration,
                      llvm::ArrayRef<Dispatch> suspects) {
  return detoursOf(release, configuration, suspects);
}

std::vector<std::string> IreeCompiler::passCommand(const Step &step) const {
  return {release.files.optTool, optFlagFor(step)};
}

Expected<std::string> IreeCompiler::runPass(const Step &step, StringRef text,
                                            seconds limit) {
  Expected<ToolRun> run =
      runCompiler({release.files.optTool, optFlagFor(step),
                   "--mlir-disable-threading", kGeneric, kNoHex},
                  text, limit);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return makeError(Verdict::CompileFailure, run->errors);
  return std::move(run->output);
}

std::vector<std::string> IreeCompiler::compileCommand(const CompileJob &job) {
  std::vector<std::string> words = release.flagsFor(job);
  words.insert(words.begin(), release.files.compileTool);
  return words;
}

std::vector<std::string> IreeCompiler::runCommand(Backend backend) {
  std::optional<ModuleRunner> runner =
      llvm::expectedToOptional(runnerFor(backend));
  return runner ? runner->command() : std::vector<std::string>();
}

} // namespace shapefuzz::iree
