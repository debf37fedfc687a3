#include "targets/iree/whole_compile.h"

#include "oracle/interpreter/interpreter.h"
#include "process/watchdog.h"
#include "targets/iree/dump_folder.h"
#include "targets/iree/kernels/dissection.h"
#include "targets/iree/kernels/executables.h"
#include "targets/iree/pass_log.h"
#include "llvm/Support/SaveAndRestore.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;

namespace {

/// Prints each executable once, when its pipelines are chosen.
constexpr const char *kShowDispatches =
    "--mlir-print-ir-before=iree-hal-translate-target-executable-variants";
/// Some small programs take as long as the limit for a pass, and do compile.
constexpr unsigned kPatience = 3;

/// The entry point of the n-th `flow.dispatch` of `function`, in generic form.
StringRef nthDispatch(StringRef module, StringRef function, unsigned n) {
  StringRef rest = module.split("sym_name = \"" + function.str() + "\"").second;
  rest = rest.split("\"util.func\"").first;
  for (unsigned skipped = 0; skipped <= n; ++skipped)
    rest = rest.split("\"flow.dispatch\"(").second;
  return rest.split("::@").second.split(']').first;
}

void addFeatures(Features &features, const Backend &backend,
                 ArrayRef<Dispatch> dispatches) {
  for (const Dispatch &dispatch : dispatches) {
    // "main_dispatch_2_matmul_4x8x2_f16" gives "maindispatchmatmulf".
    std::string kind = dispatch.name;
    llvm::erase_if(kind, [](char c) { return !llvm::isAlpha(c) || c == 'x'; });
    std::string way = toString(backend).str() + dispatch.pipeline;
    features.push_back(featureOf(way + kind));
    for (const std::string &trait : dispatch.traits)
      features.push_back(featureOf(way + trait));
  }
}

/// Each op that dispatch creation left, with its rank and with its producers.
void addFeatures(Features &features, ModuleOp program) {
  program.walk([&](Operation *op) {
    auto shaped = op->getNumResults()
                      ? dyn_cast<RankedTensorType>(op->getResultTypes().front())
                      : nullptr;
    if (!shaped)
      return;
    StringRef name = op->getName().getStringRef();
    features.push_back(featureOf(name + Twine(shaped.getRank()) + "," +
                                 Twine(op->getNumResults())));
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        features.push_back(
            featureOf(name + producer->getName().getStringRef()));
  });
}

/// For a compile that printed a banner before and after each pass.
std::optional<RunningPass> findRunningPass(const InvocationResult &result) {
  if (!result.failure)
    return std::nullopt;
  StringRef log =
      StringRef(result.log).split(("\n" + kErrorOfLlvm).str()).first;
  return findUnfinishedPass(splitLog(log),
                            llvm::is_contained({Verdict::Crash, Verdict::Hang},
                                               result.failure->verdict));
}

} // namespace

llvm::Error CaseMemory::turnTo(Release &release, MLIRContext &context,
                               StringRef text) {
  if (program == text)
    return llvm::Error::success();
  *this = {archives};
  if (Parameters::areIn(text)) {
    // What IREE cannot parse is reported when it is compiled.
    std::string generic = llvm::expectedToOptional(
                              release.toGenericForm(text, /*hasAliases=*/false))
                              .value_or("");
    Expected<Parameters> found =
        Parameters::find(generic, archives, release.files, context);
    if (!found)
      return found.takeError();
    parameters = std::make_shared<Parameters>(std::move(*found));
  }
  program = text;
  return llvm::Error::success();
}

Expected<Program> WholeCompile::read(Release &release, MLIRContext &context,
                                     const Parameters &parameters,
                                     StringRef text) {
  Expected<std::string> generic = release.toGenericForm(text);
  if (!generic)
    return generic.takeError();
  *generic = parameters.substitute(*generic, context);
  if (holdsOnlyKernels(*generic))
    return makeError(Verdict::Unsupported, "it holds only kernels");
  if (std::optional<Program> plain =
          llvm::expectedToOptional(readIreeDump(*generic, context));
      plain && llvm::all_of((*plain)->getOps<func::FuncOp>(), canInterpret))
    return std::move(*plain);
  std::vector<std::string> flags = release.flagsFor({kHost}, text);
  llvm::append_values(flags, kGeneric, kNoHex);
  InvocationResult converted =
      release.library.invoke({text, flags, Stop::Input, kQuestionLimit});
  if (converted.failure)
    return makeError(Verdict::Unsupported, "IREE's input conversion fails: " +
                                               converted.failure->text);
  return readIreeDump(parameters.substitute(converted.output, context),
                      context);
}

WholeCompile::WholeCompile(Release &release, MLIRContext &context,
                           CaseMemory &memory, const CompileJob &job)
    : release(release), context(context), job(job),
      hasOnlyKernels(holdsOnlyKernels(job.input.text())),
      text(job.input.text()) {
  if (hasOnlyKernels && !StringRef(text).contains("hal.executable.export"))
    if (auto generic = llvm::expectedToOptional(
            release.toGenericForm(text, /*hasAliases=*/false)))
      wrapBareKernels(*generic);
  if (auto program = llvm::expectedToOptional(parseProgram(text, context)))
    if (llvm::Error error =
            writeForIree(**program, release.syntax).moveInto(text))
      unwritable = takeVerdict(std::move(error));
  // Target::import has reported its failure.
  llvm::consumeError(memory.turnTo(release, context, job.input.text()));
  parameters = memory.parameters;
  tune(memory);
}

void WholeCompile::tune(CaseMemory &memory) {
  Configuration &configuration = *job.schedule.configuration;
  if (!configuration.lowering || configuration.backend.isHost() ||
      configuration.depth != Depth::Module ||
      StringRef(text).contains("#iree_codegen.translation_info"))
    return;
  // If the heuristics fail, the compile will too, and tell why.
  if (std::exchange(memory.tuned, configuration) != configuration)
    memory.spec.emplace(
        invoke(Stop::ExecutableConfigurations, {kGeneric, kNoAliases}).output,
        *configuration.lowering, release.syntax, context);
  if (memory.spec->text().empty())
    return;
  spec = memory.spec;
  configuration.flags.push_back(spec->flag());
}

void WholeCompile::wrapBareKernels(StringRef generic) {
  // Only the compiler knows how it describes the target.
  text = "hal.executable.source public @sample { builtin.module {} }";
  std::string sample =
      invoke(Stop::ExecutableSources, {kGeneric, kNoAliases}).output;
  text = iree::wrapBareKernels(generic, sample, release.syntax);
}

Stop WholeCompile::lastStop() const {
  Stop stop = job.focus ? stopFor(job.focus->reach) : Stop::Module;
  if (hasOnlyKernels)
    return std::min(stop, Stop::ExecutableTargets);
  return job.schedule.configuration->depth == Depth::Module
             ? stop
             : Stop::DispatchCreation;
}

InvocationResult
WholeCompile::invoke(Stop stop, ArrayRef<std::string> moreFlags, Dumps dumps) {
  Invocation invocation{text,
                        release.flagsFor(*job.schedule.configuration, text),
                        stop, job.limit};
  llvm::append_range(invocation.flags, moreFlags);
  invocation.flags.emplace_back(kNoHex);
  InvocationResult result =
      dumps == Dumps::ThroughFolder
          ? invokeWithManyDumps(release.library, invocation)
          : release.library.invoke(invocation);
  if (!result.failure || result.failure->verdict != Verdict::ToolError ||
      text == job.input.text() || hasOnlyKernels)
    return result;
  // A user's text may be in a syntax that both sides read, but only one prints.
  text = job.input.text();
  return invoke(stop, moreFlags, dumps);
}

Ir WholeCompile::irOf(std::string generic) const {
  auto shared = std::make_shared<std::string>(std::move(generic));
  return {
      [&release = release, shared] { return release.toCustomForm(*shared); },
      [&context = context, parameters = parameters, shared] {
        return readIreeDump(parameters->substitute(*shared, context), context);
      }};
}

Trace WholeCompile::ends() {
  if (job.lastDispatch)
    return upTo(*job.lastDispatch);
  auto build = [&] {
    return invoke(lastStop(),
                  {lastStop() == Stop::Module ? kShowDispatches : kGeneric});
  };
  InvocationResult result = build();
  Trace trace(job.input, Grain::Ends);
  if (result.failure) {
    CompileFailure &failure =
        trace.failure.emplace(judgementOf(*result.failure));
    if (!isFinding(failure.judgement.verdict)) {
      failure.judgement.message.insert(0,
                                       "the compiler did not take the case: ");
      if (unwritable)
        failure.judgement = judgementOf(*unwritable);
    } else if (job.explainsFailure) {
      job.limit *= kPatience;
      job.explainsFailure = false;
      findAuthor(failure);
      // It only needed more time.
      if (failure.judgement.verdict == Verdict::Pass)
        return ends();
    } else if (failure.judgement.verdict == Verdict::Hang &&
               job.watch == Watch::Feedback) {
      // A campaign need not wait out a hang that it knows.
      if (std::optional<RunningPass> pass =
              findRunningPass(invokeWithBanners()))
        failure.author = {pass->step, pass->stage};
    }
  }
  if (spec && !trace.failure && lastStop() == Stop::Module)
    if (std::optional<std::string> kernel = spec->findDropped(result.log))
      trace.failure.emplace(Judgement{
          Verdict::ToolError, "the lowering did not arrive in " + *kernel});
  trace.tuningSpec = spec ? spec->text() : "";
  trace.showsOnlyResults = true;
  trace.compilerInput = text == job.input.text() ? "" : text;
  std::vector<Dispatch> dispatches = findDispatches(result.log);
  addFeatures(trace.features, job.schedule.configuration->backend, dispatches);
  trace.hasOnlyKernels = hasOnlyKernels;
  if (trace.failure || hasOnlyKernels || job.focus)
    return trace;
  if (lastStop() == Stop::Module) {
    module = std::move(result.output);
    trace.code = {.lastPass = "iree-hal-serialize-all-executables",
                  .dispatches = dispatches};
    return trace;
  }
  trace.snapshots.push_back({{{"iree-input-transformation-pipeline"}},
                             Ir::opaque("it was not printed")});
  trace.snapshots.push_back(
      {{{"iree-dispatch-creation-pipeline"}}, irOf(std::move(result.output))});
  if (ModuleOp last =
          job.watch == Watch::Feedback ? trace.last().meaningOrNull() : nullptr)
    addFeatures(trace.features, last);
  return trace;
}

InvocationResult WholeCompile::invokeWithBanners() {
  // With these flags a dump is little more than its banner.
  return invoke(lastStop(),
                {"--mlir-print-ir-before-all", "--mlir-print-ir-after-all",
                 kModuleScope, "--mlir-print-skip-regions", kNoAliases,
                 "--mlir-print-assume-verified"});
}

/// Compiles again, for the innermost pass that was running.
void WholeCompile::findAuthor(CompileFailure &failure) {
  InvocationResult again = invokeWithBanners();
  bool hangs = failure.judgement.verdict == Verdict::Hang;
  if (hangs)
    failure.judgement =
        again.failure ? judgementOf(*again.failure) : Judgement();
  std::optional<RunningPass> pass = findRunningPass(again);
  if (!pass)
    return;
  failure.author = {pass->step, pass->stage};
  auto showInputs = [&](std::chrono::seconds limit) {
    llvm::SaveAndRestore wait(job.limit, limit);
    return invoke(lastStop(),
                  {"--mlir-print-ir-before=" + pass->step.pass, kModuleScope})
        .log;
  };
  // A pass's input is printed before it hangs, so a short wait mostly does.
  std::string shown = hangs ? showInputs(screeningLimit(job.limit)) : "";
  if (pass->earlierRuns >= splitLog(shown).size() || !shown.ends_with("\n\n"))
    shown = showInputs(job.limit);
  std::vector<LogEntry> log = splitLog(shown);
  std::string before;
  if (pass->earlierRuns < log.size())
    before = log[pass->earlierRuns].ir.str() + "\n";
  failure.before =
      Ir::opaque("it is not in generic form", [=] { return before; });
}

Trace WholeCompile::passes() {
  job.limit *= kPatience;
  // A folder is quicker, but mixes up the dumps of initializers, which have no
  // names. So a blame never rests on it.
  InvocationResult result =
      invoke(Stop::DispatchCreation,
             {"--mlir-print-ir-after-all", "--mlir-print-ir-after-change",
              kModuleScope, kGeneric},
             job.watch == Watch::Feedback ? Dumps::ThroughFolder
                                          : Dumps::OnStandardError);
  if (result.failure) {
    // Printing a large model after each pass may have been too much.
    job.schedule.configuration->depth = Depth::Dispatches;
    job.explainsFailure = false;
    return isFinding(result.failure->verdict) &&
                   result.failure->verdict != Verdict::Hang
               ? Trace(job.input, Grain::Pipeline)
               : ends();
  }
  Trace trace(job.input, Grain::Pipeline);
  std::string first =
      llvm::expectedToOptional(release.toGenericForm(text)).value_or("");
  trace.snapshots.push_back({{}, irOf(first)});
  StringRef last = StringRef(first).rtrim();
  std::string symbol = "sym_name = \"" + job.function + "\"";
  // Constant evaluation compiles modules of its own, and a pass that only runs
  // other passes repeats the last one's dump.
  for (const LogEntry &entry : splitLog(result.log))
    if (entry.ir.contains(symbol) && !entry.ir.contains("iree.consteval") &&
        std::exchange(last, entry.ir) != entry.ir)
      trace.snapshots.push_back({{stepOf(entry)}, irOf(entry.ir.str())});
  return trace;
}

Dissection WholeCompile::dissect(const Inputs &inputs) {
  const Inputs *given = hasOnlyKernels ? nullptr : &inputs;
  std::string tried = text;
  Dissection dissection =
      iree::dissect(release, context, job, tried, *parameters, given);
  // This settles which text the release takes.
  if (dissection.failure && dissection.calls.empty())
    invoke(Stop::Parsed, {});
  return text == tried
             ? dissection
             : iree::dissect(release, context, job, text, *parameters, given);
}

Expected<std::vector<LargeCall>> WholeCompile::findLargeCalls() {
  // This settles which text the release takes.
  invoke(Stop::Parsed, {});
  return iree::findLargeCalls(release, context, job, text);
}

Trace WholeCompile::upTo(unsigned dispatch) {
  InvocationResult result = invoke(
      Stop::Module,
      {llvm::formatv("--iree-flow-break-dispatch=@{0}:{1}", job.function,
                     dispatch),
       // Constant evaluation would look for the function in modules of its own.
       "--iree-opt-const-eval=false",
       "--mlir-print-ir-after=iree-flow-insert-debug-target-at-ordinal",
       kShowDispatches});
  std::vector<LogEntry> log = splitLog(result.log);
  auto cut = llvm::find_if(log, [](const LogEntry &entry) {
    return entry.kind == LogEntry::Kind::After;
  });
  Trace trace(job.input, Grain::Ends);
  if (result.failure || cut == log.end())
    return trace;
  std::string meaning =
      llvm::expectedToOptional(release.toGenericForm(cut->ir)).value_or("");
  Dispatch last{nthDispatch(meaning, job.function, dispatch).str()};
  if (last.name.empty())
    return trace;
  // Equal dispatches are merged, under the number of the first.
  auto withoutNumber = [](StringRef name) {
    return name.rsplit("_dispatch_").second.drop_while(llvm::isDigit);
  };
  for (const Dispatch &compiled : findDispatches(result.log))
    if (compiled.name == last.name ||
        (last.pipeline.empty() &&
         withoutNumber(compiled.name) == withoutNumber(last.name)))
      last = {last.name, compiled.pipeline, compiled.traits};
  module = std::move(result.output);
  trace.snapshots.push_back({{}, irOf(meaning)});
  trace.code = {.dispatches = {last}};
  return trace;
}

} // namespace shapefuzz::iree
