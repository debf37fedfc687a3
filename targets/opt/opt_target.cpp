#include "targets/opt/opt_target.h"

#include "core/time_sheet.h"
#include "core/verdict.h"
#include "process/tool_run.h"
#include "targets/iree/syntax/syntax.h"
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

constexpr seconds kProbeLimit{60};

std::string firstError(const ToolRun &run) {
  for (StringRef line : llvm::split(run.errors, '\n'))
    if (line.contains("error: "))
      return line.split("error: ").second.str();
  return StringRef(run.errors).split('\n').first.str();
}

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

} // namespace

llvm::Expected<ToolRun> OptTarget::run(Flags more, StringRef text,
                                       seconds limit) const {
  SmallVector<StringRef> command = {tool, "--mlir-disable-threading"};
  llvm::append_range(command, flags);
  llvm::append_range(command, more);
  return runCompiler(command, text, limit);
}

llvm::Expected<std::unique_ptr<Target>>
OptTarget::open(StringRef tool, MLIRContext &context,
                std::vector<std::string> flags) {
  llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(tool);
  if (!path || !llvm::sys::fs::can_execute(*path))
    return llvm::createStringError("--tool: there is no program '" + tool +
                                   "'");
  auto echo = runCompiler({*path}, "module {}", kProbeLimit);
  // A tool may be unable to do without a function.
  if (!echo || echo->status != 0) {
    llvm::consumeError(echo.takeError());
    echo = runCompiler({*path}, "func.func @probe() { return }", kProbeLimit);
  }
  if (!echo)
    return llvm::createStringError(
        "--tool: '" + tool + "' does not work: " + toString(echo.takeError()));
  if (echo->status != 0 || !StringRef(echo->output).contains("module"))
    return llvm::createStringError(
        "--tool: '" + tool + "' does not read and print MLIR as mlir-opt does");

  return std::make_unique<OptTarget>(*path, context, std::move(flags));
}

TargetDescription OptTarget::describe() {
  std::optional<ToolRun> banner =
      llvm::expectedToOptional(runTool({tool, "--version"}, "", kProbeLimit));
  SmallVector<StringRef> groups;
  bool versioned =
      banner &&
      llvm::Regex("LLVM version [^[:space:]]+").match(banner->output, &groups);
  return {versioned ? tool + ", " + groups[0].str() : tool,
          {.level = ProgramLevel::Any, .randomSchedules = true}};
}

llvm::Error OptTarget::validate(const Step &step) {
  auto refuse = [&](const Twine &cause) {
    return llvm::createStringError(tool + " cannot run '" + step.str() +
                                   "': " + cause);
  };
  for (const std::string &anchor : step.anchors)
    if (anchor != "any")
      if (auto probe = llvm::expectedToOptional(
              run({}, "\"" + anchor + "\"() : () -> ()", kProbeLimit));
          probe && StringRef(firstError(*probe)).contains("unregistered"))
        return refuse("there is no op '" + anchor + "'");
  auto probe = run({optFlagFor(step), "--dump-pass-pipeline"}, "", kProbeLimit);
  // A pass may well die of an empty module, and has then been started.
  if (!probe)
    return llvm::handleErrors(probe.takeError(), [](const VerdictError &) {});
  if (probe->status == 0 ||
      StringRef(probe->errors).contains("Pass Manager with"))
    return llvm::Error::success();
  return refuse(firstError(*probe));
}

llvm::Expected<std::string> OptTarget::reprint(StringRef text,
                                               Flags more) const {
  llvm::Expected<ToolRun> echo = run(more, text, kProbeLimit);
  if (!echo)
    return echo.takeError();
  if (echo->status != 0)
    return llvm::createStringError(StringRef(echo->errors).split('\n').first);
  return echo->output;
}

llvm::Expected<std::string> OptTarget::toGenericForm(StringRef text) {
  return reprint(text, {"--mlir-print-op-generic"});
}

Ir OptTarget::read(std::string output, const Ir *before) const {
  if (before && before->follower())
    return before->follower()(std::move(output));
  if (auto program =
          llvm::expectedToOptional(parseProgram(output, context, "output")))
    return Ir(std::move(*program), std::move(output));
  return {[=] { return output; },
          [this, output]() -> llvm::Expected<Program> {
            llvm::Expected<std::string> generic =
                reprint(output, {"--mlir-print-op-generic"});
            if (!generic)
              return makeError(Verdict::Unsupported,
                               "the tool cannot read its own output: " +
                                   toString(generic.takeError()));
            return readIreeDump(*generic, context);
          }};
}

llvm::Expected<Ir> OptTarget::import(const Case &tested) {
  if (auto program =
          llvm::expectedToOptional(parseProgram(tested.program, context)))
    return Ir(std::move(*program));
  llvm::Expected<std::string> text = reprint(tested.program);
  if (!text)
    return makeError(Verdict::ToolError, toString(text.takeError()));
  return read(std::move(*text));
}

llvm::Expected<std::string> OptTarget::runStep(const Step &step,
                                               const Ir &before, seconds limit,
                                               std::string &unknown,
                                               Flags more) {
  std::vector<std::string> words = more.vec();
  words.push_back(optFlagFor(step));
  llvm::Expected<ToolRun> first = run(words, before.text(), limit);
  if (!first)
    return first.takeError();
  if (first->status == 0)
    return std::move(first->output);
  // The tool exits with 1 whether it could not read the program, did not know
  // the pass, declined, or made invalid IR. More runs tell these apart.
  std::string cause = firstError(*first);
  auto succeeds = [&](Flags given) {
    std::optional<ToolRun> again =
        llvm::expectedToOptional(run(given, before.text(), limit));
    return again && again->status == 0;
  };
  if (!succeeds({})) {
    unknown = unparsedOp(*first, before.text(), context);
    return makeError(Verdict::Unsupported,
                     "the tool cannot read the program: " + cause);
  }
  words.emplace_back("--verify-each=false");
  if (succeeds(words))
    return makeError(Verdict::InvalidIr, cause);
  if (llvm::Error error = validate(step)) {
    unknown = step.pass;
    return makeError(Verdict::Unsupported, toString(std::move(error)));
  }
  return makeError(Verdict::CompileFailure, cause);
}

Trace OptTarget::compile(const CompileJob &job) {
  std::string unknown;
  Trace trace =
      runSteps(job, Grain::Passes,
               [&](size_t position,
                   const Ir &before) -> llvm::Expected<std::optional<Ir>> {
                 Timed timed(Work::Passes);
                 llvm::Expected<std::string> output = runStep(
                     job.schedule.steps[position], before, job.limit, unknown);
                 if (!output)
                   return output.takeError();
                 if (*output == before.text())
                   return std::nullopt;
                 Ir after = read(std::move(*output), &before);
                 if (before.native() && after.native() &&
                     areEquivalent(before.native(), after.native()))
                   return std::nullopt;
                 return after;
               });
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
  constexpr StringLiteral kMarker = "// -----\n";
  std::string text = llvm::join(programs, ("\n" + kMarker).str());
  std::vector<bool> isRefused(programs.size());
  SmallVector<StringRef> parts;
  for (ArrayRef<Step> steps = schedule.steps; !steps.empty();) {
    // A step with anchors takes --pass-pipeline, which allows no other pass.
    size_t count = std::max<size_t>(
        1,
        steps.take_while([](const Step &step) { return step.anchors.empty(); })
            .size());
    auto words = llvm::map_to_vector(steps.take_front(count), optFlagFor);
    steps = steps.drop_front(count);
    if (programs.size() > 1)
      words.emplace_back("--split-input-file");
    std::optional<ToolRun> all =
        llvm::expectedToOptional(run(words, text, limit));
    if (!all)
      return {};
    text = std::move(all->output);
    parts.clear();
    StringRef(text).split(parts, kMarker);
    if (parts.size() != programs.size())
      return {};
    for (auto [index, part] : llvm::enumerate(parts))
      isRefused[index] = isRefused[index] || part.trim().empty();
  }
  std::vector<uint64_t> hashes;
  for (auto [index, part] : llvm::enumerate(parts))
    hashes.push_back(isRefused[index] ? 0 : llvm::xxh3_64bits(part));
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
            run({flag, optFlagFor(step)}, job.input.text(), job.limit)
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
      Ir result = read(std::move(*output), &job.input);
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
  return {{tool, optFlagFor(job.schedule.steps.front())}};
}

const TargetKind kOptTarget{
    .name = "opt",
    .create =
        [](const TargetOptions &options, MLIRContext &context) {
          return OptTarget::open(options.tool, context);
        },
    .takesTool = true,
    .blameRevision = 2};

} // namespace shapefuzz
