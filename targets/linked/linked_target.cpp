#include "targets/linked/linked_target.h"

#include "core/time_sheet.h"
#include "core/verdict.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "passes/registration.h"
#include "process/messages.h"
#include "process/watchdog.h"
#include "targets/linked/pattern_log.h"
#include "targets/linked/rewrite_watcher.h"
#include "targets/opt_flag.h"
#include "targets/stepwise.h"
#include "llvm/ADT/ScopeExit.h"

namespace shapefuzz {

using namespace mlir;

namespace {

llvm::Expected<std::unique_ptr<PassManager>>
buildPassManager(const Step &step, MLIRContext &context) {
  auto manager = std::make_unique<PassManager>(
      &context, ModuleOp::getOperationName(), PassManager::Nesting::Implicit);
  // A verifier failure would look like a pass that declined.
  manager->enableVerifier(false);
  OpPassManager *nested = manager.get();
  for (const std::string &anchor : step.anchors)
    nested = anchor == "any" ? &nested->nestAny() : &nested->nest(anchor);

  // parsePassPipeline would turn implicit nesting off.
  const PassRegistryEntry *entry = PassInfo::lookup(step.pass);
  if (!entry)
    entry = PassPipelineInfo::lookup(step.pass);
  if (!entry)
    return llvm::createStringError("there is no pass '" + step.pass + "'");
  std::string cause;
  auto keepCause = [&](const Twine &message) {
    cause = StringRef(message.str()).trim();
    return failure();
  };
  if (failed(entry->addToPipeline(*nested, step.options, keepCause)))
    return llvm::createStringError(
        "cannot run '" + step.str() +
        "': " + (cause.empty() ? "an option's value is wrong" : cause));
  return manager;
}

/// For a child that runs one step: see Watch::Trial.
void watchTrial(MLIRContext &context,
                const std::optional<std::string> &skipped) {
  context.registerActionHandler(
      [=](function_ref<void()> transform, const tracing::Action &action) {
        std::optional<std::string> pattern = patternOf(action);
        if (!pattern)
          return transform();
        if (pattern == skipped)
          return;
        std::string outer = notePattern(*pattern);
        transform();
        notePattern(outer);
      });
}

} // namespace

LinkedTarget::LinkedTarget(const TargetOptions &options, MLIRContext &context,
                           Grain grain)
    : chip(options.chip()), context(context), grain(grain) {
  registerPasses();
  for (const std::string &name : options.faults)
    faults.push_back(*parseFault(name));
  plantFaults(context, faults);
}

StringRef LinkedTarget::passOfFault(StringRef name) {
  std::optional<Fault> fault = parseFault(name);
  return fault ? guiltyPass(*fault) : "";
}

llvm::Error LinkedTarget::validate(const Step &step) {
  for (StringRef anchor : step.anchors) {
    context.getOrLoadDialect(anchor.split('.').first);
    if (anchor != "any" && !context.isOperationRegistered(anchor))
      return llvm::createStringError("cannot run '" + step.str() +
                                     "': there is no op '" + anchor + "'");
  }
  return buildPassManager(step, context).takeError();
}

llvm::Expected<std::vector<std::string>>
LinkedTarget::listFunctions(StringRef text) {
  llvm::Expected<Program> program = parseWithUnknownOps(text, context);
  if (!program)
    return program.takeError();
  return namesOfFunctions(**program);
}

llvm::Expected<Ir> LinkedTarget::import(const Case &tested) {
  llvm::Expected<Program> program =
      parseWithUnknownOps(tested.program, context);
  if (!program)
    return program.takeError();
  return Ir(std::move(*program));
}

llvm::Error LinkedTarget::apply(const Step &step, ModuleOp program) {
  // The canonicalizer takes longer to collect its patterns than to run, and
  // keeps nothing else. MLIR has it collect them again once a dialect is
  // loaded.
  std::unique_ptr<PassManager> once;
  std::unique_ptr<PassManager> &manager =
      step.pass == "canonicalize" ? canonicalizers[step.str()] : once;
  if (!manager)
    if (llvm::Error error = buildPassManager(step, context).moveInto(manager))
      return error;
  DiagnosticLog log(context);
  Timed timed(Work::Passes);
  if (succeeded(manager->run(program)))
    return llvm::Error::success();
  const std::string &cause = log.firstError();
  return makeError(isUnsupported(cause) ? Verdict::Unsupported
                                        : Verdict::CompileFailure,
                   cause.empty() ? "the pass failed without a message" : cause);
}

Trace LinkedTarget::compile(const CompileJob &job) {
  const std::vector<Step> &steps = job.schedule.steps;
  if (job.watch == Watch::Trial)
    watchTrial(context, job.withoutPattern);
  llvm::scope_exit unwatch([&] { context.registerActionHandler(nullptr); });
  FiredPatterns fired;
  Program working;
  ModuleOp invalid;
  auto run = [&](size_t position,
                 const Ir &before) -> llvm::Expected<std::optional<Ir>> {
    // Destroying IR that a pass left broken may crash, which would hide what
    // the pass did. So nothing owns it until it is known to be sound.
    ModuleOp program = working ? working.release() : before.native().clone();
    std::optional<PatternLog> log;
    if (job.watch == Watch::Feedback)
      log.emplace(program, fired);
    llvm::Error refusal = apply(steps[position], program);
    if (log && log->stoppedThePass()) {
      llvm::consumeError(std::move(refusal));
      return makeError(Verdict::Hang, "its patterns do not converge");
    }
    if (refusal)
      return refusal;
    // A pass that seems to change nothing may have corrupted an attribute in
    // place. Most steps of a pipeline are idle, so screening leaves that to the
    // next step that is not.
    bool mayPostpone =
        log && !job.schedule.pipeline.empty() && position + 1 < steps.size();
    bool isIdle = mayPostpone && areEquivalent(program, before.native());
    if (llvm::Error error =
            isIdle ? llvm::Error::success() : verifyProgram(program)) {
      invalid = program;
      return error;
    }
    working = program;
    if (mayPostpone ? isIdle : areEquivalent(program, before.native()))
      return std::nullopt;
    Timed timed(Work::Snapshots);
    return Ir(program.clone());
  };
  Trace trace = runSteps(job, grain, run);
  if (invalid)
    trace.failure->after =
        Ir::opaque("it is invalid", [=] { return printProgram(invalid); });
  trace.patterns = std::move(fired.names);
  llvm::append_range(trace.features, fired.features);
  return trace;
}

Trace LinkedTarget::expand(const CompileJob &job) {
  // Each author, and then the IR as text, since a clone of half-rewritten IR
  // could add uses to the original. Printing it may crash, as the pass may.
  ChildRecord record =
      WatchedChild(job.limit, [&](Channel parent) {
        enterPhase(Phase::Interpreting);
        ModuleOp program = job.input.native().clone();
        RewriteWatcher watcher(program, [&](const Author &author) {
          parent.send(encode(author));
          parent.send(printGeneric(program));
        });
        llvm::consumeError(apply(job.schedule.steps.front(), program));
        _exit(watcher.sawEverything() ? 0 : 1);
      }).finish();
  Trace trace(job.input, Grain::Rewrites);
  for (size_t at = 0; at < record.messages.size() && record.death.exitCode == 0;
       at += 2) {
    auto read = [this,
                 text = at + 1 < record.messages.size()
                            ? record.messages[at + 1]
                            : "<unprintable>"]() -> llvm::Expected<Program> {
      llvm::Expected<Program> program = parseProgram(text, context);
      if (program)
        return program;
      return makeError(Verdict::InvalidIr, toString(program.takeError()));
    };
    trace.snapshots.push_back(
        {decode<Author>(record.messages[at]), Ir(nullptr, read)});
  }
  return trace;
}

Commands LinkedTarget::reproduce(const CompileJob &job) {
  const Step &step = job.schedule.steps.front();
  Commands commands{
      {isOwnPass(step.pass) ? "shapefuzz-opt" : "mlir-opt", optFlagFor(step)}};
  if (context.allowsUnregisteredDialects())
    commands.pass.emplace_back(kAllowUnregistered);
  for (Fault fault : faults)
    if (guiltyPass(fault) == step.pass)
      commands.pass.push_back("--plant=" + toString(fault).str());
  return commands;
}

llvm::Expected<std::string> LinkedTarget::toGenericForm(StringRef text) {
  llvm::Expected<Program> program = parseWithUnknownOps(text, context);
  if (!program)
    return program.takeError();
  return printGeneric(**program);
}

} // namespace shapefuzz
