#include "targets/opt/opt_target.h"

#include "core/time_sheet.h"
#include "core/tool_run.h"
#include "core/verdict.h"
#include "targets/opt_flag.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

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

class OptTarget : public Target {
public:
  OptTarget(std::string tool, std::string version)
      : tool(std::move(tool)), version(std::move(version)) {}

  CaseSpace accepts() const override {
    return {.level = ProgramLevel::Any, .randomSchedules = true};
  }

  llvm::Error validate(const Step &step) override {
    for (const std::string &anchor : step.anchors)
      if (anchor != "any" && !knowsOp(anchor))
        return llvm::createStringError(tool + " cannot run '" + step.str() +
                                       "': there is no op '" + anchor + "'");
    auto run = runCompiler({tool, optFlagFor(step), "--dump-pass-pipeline"}, "",
                           kProbeLimit);
    // A pass may well die of an empty module, and has then been started.
    if (!run)
      return llvm::handleErrors(run.takeError(), [](const VerdictError &) {});
    if (run->status == 0 ||
        StringRef(run->errors).contains("Pass Manager with"))
      return llvm::Error::success();
    return llvm::createStringError(tool + " cannot run '" + step.str() +
                                   "': " + firstError(*run));
  }

  llvm::Error apply(const Step &step, Program &program,
                    seconds limit) override {
    Timed timed(Work::Passes);
    unknown.clear();
    MLIRContext &context = *program->getContext();
    std::string text = printProgram(*program);
    auto run = runCompiler({tool, kNoThreads, optFlagFor(step)}, text, limit);
    if (!run)
      return run.takeError();
    if (run->status != 0)
      return explainFailure(step, text, *run, limit, &context);
    if (llvm::Error error =
            parseProgram(run->output, context, "output").moveInto(program))
      return makeError(Verdict::Unsupported,
                       "the linked MLIR cannot read the tool's " +
                           toString(std::move(error)));
    return llvm::Error::success();
  }

  llvm::Expected<std::string> applyToText(const Step &step, StringRef text,
                                          seconds limit) override {
    auto run = runCompiler({tool, kNoThreads, kGeneric, optFlagFor(step)}, text,
                           limit);
    if (!run)
      return run.takeError();
    if (run->status != 0)
      return explainFailure(step, text, *run, limit, nullptr);
    return run->output;
  }

  llvm::Expected<std::string> toGenericForm(StringRef text,
                                            seconds limit) override {
    auto run = runCompiler({tool, kNoThreads, kGeneric}, text, limit);
    if (!run)
      return run.takeError();
    if (run->status != 0)
      return llvm::createStringError(StringRef(run->errors).split('\n').first);
    return run->output;
  }

  std::string unknownName() const override { return unknown; }
  std::string compiler() const override { return version; }
  std::vector<std::string> commandFor(const Step &step) const override {
    return {tool, optFlagFor(step)};
  }

private:
  static constexpr StringLiteral kNoThreads = "--mlir-disable-threading";
  static constexpr StringLiteral kGeneric = "--mlir-print-op-generic";

  bool knowsOp(const std::string &name) const {
    std::optional<ToolRun> run = llvm::expectedToOptional(
        runCompiler({tool}, "\"" + name + "\"() : () -> ()", kProbeLimit));
    return !run || !StringRef(firstError(*run)).contains("unregistered");
  }

  /// The tool exits with 1 whether it could not read the program, did not know
  /// the pass, declined, or made invalid IR. More runs tell these apart.
  /// With a `context` that can parse `text`, it also looks for an unknown op.
  llvm::Error explainFailure(const Step &step, StringRef text,
                             const ToolRun &failure, seconds limit,
                             MLIRContext *context) {
    std::string cause = firstError(failure);
    auto succeeds = [&](ArrayRef<StringRef> command) {
      std::optional<ToolRun> run =
          llvm::expectedToOptional(runCompiler(command, text, limit));
      return run && run->status == 0;
    };
    if (!succeeds({tool, kNoThreads})) {
      if (context)
        unknown = unparsedOp(failure, text, *context);
      return makeError(Verdict::Unsupported,
                       "the tool cannot read the program: " + cause);
    }
    if (succeeds({tool, kNoThreads, optFlagFor(step), "--verify-each=false"}))
      return makeError(Verdict::InvalidIr, cause);
    if (llvm::Error error = validate(step)) {
      unknown = step.pass;
      return makeError(Verdict::Unsupported, toString(std::move(error)));
    }
    return makeError(Verdict::CompileFailure, cause);
  }

  std::string tool;
  std::string version;
  std::string unknown;
};

} // namespace

llvm::Expected<std::unique_ptr<Target>> createOptTarget(StringRef tool) {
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

  std::optional<ToolRun> banner =
      llvm::expectedToOptional(runTool({*path, "--version"}, "", kProbeLimit));
  SmallVector<StringRef> groups;
  bool versioned =
      banner &&
      llvm::Regex("LLVM version [^[:space:]]+").match(banner->output, &groups);
  return std::make_unique<OptTarget>(
      *path, versioned ? *path + ", " + groups[0].str() : *path);
}

} // namespace shapefuzz
