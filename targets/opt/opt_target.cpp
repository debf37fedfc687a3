#include "targets/opt/opt_target.h"

#include "core/time_sheet.h"
#include "core/verdict.h"
#include "process/tool_run.h"
#include "process/watchdog.h"
#include "targets/opt/action_log.h"
#include "targets/opt_flag.h"
#include "targets/stepwise.h"
#include "targets/targets.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using namespace mlir;
using std::chrono::seconds;

namespace {

constexpr seconds kProbeLimit = OptTool::kProbeLimit;

/// The op whose name or syntax the tool's parser stopped at. A complaint of its
/// verifier names none: that refuses one use of an op, not the op.
std::string unparsedOp(const ToolRun &run, StringRef text,
                       MLIRContext &context) {
  SmallVector<StringRef> groups;
  unsigned line = 0;
  if (StringRef(firstError(run)).contains("' op ") ||
      !llvm::Regex(":([0-9]+):[0-9]+: error").match(run.errors, &groups) ||
      groups[1].getAsInteger(10, line))
    return "";
  std::string name;
  if (std::optional<Program> program =
          llvm::expectedToOptional(parseProgram(text, context)))
    (*program)->walk([&](Operation *op) {
      if (auto at = dyn_cast<FileLineColLoc>(op->getLoc());
          at && at.getLine() == line)
        name = op->getName().getStringRef();
    });
  return name;
}

/// For a run with `--dump-pass-pipeline`.
bool hasStartedPasses(const ToolRun &run) {
  return StringRef(run.errors).contains("Pass Manager with");
}

} // namespace

llvm::Expected<std::unique_ptr<Target>>
OptTarget::open(StringRef tool, MLIRContext &context,
                std::vector<std::string> flags) {
  llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(tool);
  if (!path || !llvm::sys::fs::can_execute(*path))
    return llvm::createStringError("--tool: there is no program '" + tool +
                                   "'");
  return std::make_unique<OptTarget>(*path, context, std::move(flags));
}

llvm::Error OptTarget::tryOut() {
  auto echo = tool.run({}, "module {}", kProbeLimit);
  // A tool may be unable to do without a function.
  if (!echo || echo->status != 0) {
    llvm::consumeError(echo.takeError());
    echo = tool.run({}, "func.func @probe() { return }", kProbeLimit);
  }
  if (!echo)
    return llvm::createStringError(
        "--tool: '" + tool.path +
        "' does not work: " + toString(echo.takeError()));
  if (echo->status != 0 || !StringRef(echo->output).contains("module"))
    return llvm::createStringError(
        "--tool: '" + tool.path +
        "' does not read and print MLIR as mlir-opt does" +
        (echo->errors.empty() ? "" : ": " + firstError(*echo)));
  return llvm::Error::success();
}

std::set<std::string> OptTarget::listOptions() {
  std::set<std::string> names;
  if (auto help = llvm::expectedToOptional(
          runTool({tool.path, "--help-hidden"}, "", kProbeLimit)))
    // Passes are indented further.
    for (StringRef line : llvm::split(help->output, '\n'))
      if (line.consume_front("  -"))
        names.insert(line.ltrim('-')
                         .take_front(line.ltrim('-').find_first_of("=[ "))
                         .str());
  return names;
}

TargetDescription OptTarget::describe() {
  std::optional<ToolRun> banner = llvm::expectedToOptional(
      runTool({tool.path, "--version"}, "", kProbeLimit));
  SmallVector<StringRef> groups;
  bool versioned =
      banner &&
      llvm::Regex("LLVM version [^[:space:]]+").match(banner->output, &groups);
  return {versioned ? tool.path + ", " + groups[0].str() : tool.path,
          {.level = ProgramLevel::Any, .randomSchedules = true},
          /*devices=*/{},
          tool.path};
}

llvm::Error OptTarget::validate(const Step &step) {
  auto refuse = [&](const Twine &cause) {
    return llvm::createStringError(tool.path + " cannot run '" + step.str() +
                                   "': " + cause);
  };
  for (const std::string &anchor : step.anchors)
    if (auto probe = llvm::expectedToOptional(runCompiler(
            {tool.path}, "\"" + anchor + "\"() : () -> ()", kProbeLimit));
        anchor != "any" && probe &&
        StringRef(firstError(*probe)).contains("unregistered"))
      return refuse("there is no op '" + anchor + "'");
  auto probe =
      tool.run({optFlagFor(step), "--dump-pass-pipeline"}, "", kProbeLimit);
  // A pass may well die of an empty module, and has then been started.
  if (!probe)
    return llvm::handleErrors(probe.takeError(), [](const VerdictError &) {});
  if (probe->status == 0 || hasStartedPasses(*probe))
    return llvm::Error::success();
  return refuse(firstError(*probe));
}

llvm::Expected<std::string> OptTarget::toGenericForm(StringRef text) {
  return tool.reprint(text, {"--mlir-print-op-generic"});
}

void OptTarget::prepare(ArrayRef<std::string> programs,
                        const Schedule &schedule, seconds limit) {
  tool.startRemembering();
  std::vector<std::string> texts = reader.prepareInputs(programs);
  for (const Step &step : schedule.steps) {
    texts = tool.runEach(optFlagFor(step), texts, limit);
    std::erase(texts, "");
    reader.prepareOutputs(texts);
  }
}

llvm::Expected<std::string> OptTarget::runStep(const Step &step,
                                               const Ir &before, seconds limit,
                                               std::string &unknown,
                                               Flags more) {
  std::vector<std::string> words = more.vec();
  words.push_back(optFlagFor(step));
  llvm::Expected<ToolRun> first = tool.run(words, before.text(), limit);
  if (!first)
    return first.takeError();
  if (first->status == 0)
    return std::move(first->output);
  // The tool exits with 1 whether it could not read the program, did not know
  // the pass, declined, or made invalid IR. More runs tell these apart.
  std::string cause = firstError(*first);
  auto again = [&](Flags given) {
    return llvm::expectedToOptional(tool.run(given, before.text(), limit))
        .value_or(ToolRun{.status = 1});
  };
  words.emplace_back("--verify-each=false");
  // It prints the pipeline once it has read both the passes and the program.
  std::vector<std::string> telling = words;
  telling.emplace_back("--dump-pass-pipeline");
  if (ToolRun told = again(telling); hasStartedPasses(told)) {
    // The search for a guilty rewrite knows already that the IR gets invalid.
    bool isInvalid =
        told.status == 0 && (!more.empty() || again(words).status == 0);
    return makeError(isInvalid ? Verdict::InvalidIr : Verdict::CompileFailure,
                     cause);
  }
  if (again({}).status != 0) {
    unknown = unparsedOp(*first, before.text(), context);
    return makeError(Verdict::Unsupported,
                     "the tool cannot read the program: " + cause);
  }
  if (again(words).status == 0)
    return makeError(Verdict::InvalidIr, cause);
  if (llvm::Error error = validate(step)) {
    unknown = step.pass;
    return makeError(Verdict::Unsupported, toString(std::move(error)));
  }
  return makeError(Verdict::CompileFailure, cause);
}

llvm::Expected<std::string> OptTarget::retryInOneRun(const CompileJob &job,
                                                     size_t last,
                                                     VerdictError failure) {
  std::vector<std::string> words =
      optFlagsFor(ArrayRef(job.schedule.steps).take_front(last + 1));
  if (std::optional<ToolRun> all =
          failure.verdict == Verdict::Hang
              ? std::nullopt
              : llvm::expectedToOptional(
                    tool.run(words, job.input.text(), job.limit));
      all && all->status == 0)
    return all->output;
  return llvm::make_error<VerdictError>(std::move(failure));
}

void OptTarget::expect(ArrayRef<Case> cases, seconds limit) {
  std::vector<CompileJob> jobs;
  for (const Case &tested : cases)
    if (std::optional<Ir> input = llvm::expectedToOptional(import(tested)))
      jobs.push_back({*input, tested.schedule, limit});
  firstLook.runAhead(jobs);
}

Trace OptTarget::compile(const CompileJob &job) {
  std::string unknown;
  // The outputs of the steps from `start` on. A run ends where one declines.
  std::vector<std::string> known;
  std::optional<size_t> start;
  reader.passes.clear();
  llvm::append_range(reader.passes,
                     llvm::map_range(job.schedule.steps, optFlagFor));
  Trace trace =
      runSteps(job, Grain::Passes,
               [&](size_t position,
                   const Ir &before) -> llvm::Expected<std::optional<Ir>> {
                 Timed timed(Work::Passes);
                 if (!start) {
                   start = position;
                   CompileJob rest = job;
                   rest.input = before;
                   rest.schedule.steps =
                       ArrayRef(job.schedule.steps).drop_front(position);
                   known = firstLook.outputsOf(rest);
                 }
                 llvm::Expected<std::string> output =
                     position - *start < known.size()
                         ? std::move(known[position - *start])
                         : runStep(job.schedule.steps[position], before,
                                   job.limit, unknown);
                 if (!output && position > 0 && !job.schedule.pipeline.empty())
                   output = retryInOneRun(job, position,
                                          takeVerdict(output.takeError()));
                 if (!output) {
                   start.reset();
                   return output.takeError();
                 }
                 if (*output == before.text())
                   return std::nullopt;
                 Ir after = reader.follow(before, std::move(*output));
                 if (before.native() && after.native() &&
                     areEquivalent(before.native(), after.native()))
                   return std::nullopt;
                 return after;
               });
  // An op's custom form changes between releases more often than its generic
  // one.
  if (trace.failure && trace.ends.size() == 1 && job.input.native() &&
      unknown != job.schedule.steps.front().pass &&
      trace.failure->judgement.verdict == Verdict::Unsupported)
    if (std::optional<Ir> respelt = reader.respell(job.input)) {
      CompileJob again = job;
      again.input = *respelt;
      return compile(again);
    }
  trace.unknownName = unknown;
  return trace;
}

std::optional<uint64_t> OptTarget::hashOf(const Trace &trace) {
  const std::optional<CompileFailure> &failure = trace.failure;
  if (!failure)
    return llvm::xxh3_64bits(trace.last().text());
  if (!isFinding(failure->judgement.verdict))
    return std::nullopt;
  return llvm::xxh3_64bits(trace.last().text() + failure->author.step.str() +
                           toString(failure->judgement.verdict).str() +
                           wordsOf(failure->judgement.message));
}

std::vector<uint64_t> OptTarget::identifyEach(ArrayRef<std::string> programs,
                                              const Schedule &schedule,
                                              seconds limit) {
  std::vector<std::string> texts = programs.vec();
  std::vector<bool> isRefused(programs.size());
  for (ArrayRef<Step> steps = schedule.steps; !steps.empty();) {
    // A step with anchors takes --pass-pipeline, which allows no other pass.
    size_t count = std::max<size_t>(
        1,
        steps.take_while([](const Step &step) { return step.anchors.empty(); })
            .size());
    texts = tool.runEach(
        llvm::map_to_vector(steps.take_front(count), optFlagFor), texts, limit);
    steps = steps.drop_front(count);
    for (auto [index, text] : llvm::enumerate(texts))
      isRefused[index] = isRefused[index] || text.empty();
  }
  std::vector<uint64_t> hashes;
  for (auto [index, text] : llvm::enumerate(texts))
    hashes.push_back(isRefused[index] ? 0 : llvm::xxh3_64bits(text));
  return hashes;
}

std::optional<uint64_t> OptTarget::identify(const CompileJob &job) {
  if (std::vector<uint64_t> quick =
          identifyEach(job.input.text(), job.schedule, job.limit);
      !quick.empty() && quick.front() != 0)
    return quick.front();
  Trace trace = compile(job);
  return trace.failure || llvm::is_contained(trace.ends, StepEnd::Succeeded)
             ? hashOf(trace)
             : std::nullopt;
}

Trace OptTarget::expand(const CompileJob &job) {
  const Step &step = job.schedule.steps.front();
  std::optional<std::vector<std::string>> patterns =
      readActionLog([&](const std::string &flag) {
        llvm::consumeError(
            tool.run({flag, optFlagFor(step)}, job.input.text(), job.limit)
                .takeError());
      });
  Trace trace(job.input, Grain::Cutoffs);
  auto add = [&](Author author, const std::string &counter) {
    auto rerun = [this, job, counter]() -> llvm::Expected<Program> {
      std::string unknown;
      llvm::Expected<std::string> output =
          runStep(job.schedule.steps.front(), job.input, job.limit, unknown,
                  {"--mlir-debug-counter=" + counter});
      if (!output)
        return output.takeError();
      Ir result = reader.follow(job.input, std::move(*output));
      llvm::Expected<ModuleOp> program = result.meaning();
      if (!program)
        return program.takeError();
      return Program(program->clone());
    };
    trace.snapshots.push_back({std::move(author), Ir(nullptr, rerun)});
  };
  if (!patterns)
    return trace;
  // First the pass's own code alone, and then with the greedy driver's folders.
  add({}, "apply-pattern-count=0,GreedyPatternRewriteIteration-count=0");
  add({.folder = true}, "apply-pattern-count=0");
  for (auto [index, pattern] : llvm::enumerate(*patterns))
    add({.pattern = pattern},
        "apply-pattern-count=" + std::to_string(index + 1));
  return trace;
}

Commands OptTarget::reproduce(const CompileJob &job) {
  Commands commands{{tool.path, optFlagFor(job.schedule.steps.front())}};
  llvm::copy_if(
      tool.flags, std::back_inserter(commands.pass),
      [](StringRef flag) { return !flag.starts_with("--mlir-print"); });
  if (!tool.unknownOpsIn(job.input.text()).empty())
    commands.pass.emplace_back(kAllowUnregistered);
  return commands;
}

const TargetKind kOptTarget{
    .name = "opt",
    .create =
        [](const TargetOptions &options, MLIRContext &context) {
          return OptTarget::open(options.tool, context, options.toolFlags);
        },
    .takesTool = true,
    .blameRevision = 2};

} // namespace shapefuzz
