#include "fuzz/check/whole/whole_checker.h"

#include "fuzz/check/whole/whole_blame.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Some small programs take as long as the limit for a pass, and do compile.
constexpr unsigned kPatience = 3;

void addFeature(Outcome &outcome, const Twine &feature) {
  outcome.features.push_back(featureOf(feature));
}

/// "main_dispatch_2_matmul_4x8x2_f16" gives "maindispatchmatmulf".
std::string kindOf(const Dispatch &dispatch) {
  std::string kind = dispatch.name;
  llvm::erase_if(kind, [](char c) { return !llvm::isAlpha(c) || c == 'x'; });
  return kind;
}

void addFeatures(Outcome &outcome, Backend backend,
                 ArrayRef<Dispatch> dispatches) {
  for (const Dispatch &dispatch : dispatches) {
    std::string way = toString(backend).str() + dispatch.pipeline;
    addFeature(outcome, way + kindOf(dispatch));
    for (const std::string &trait : dispatch.traits)
      addFeature(outcome, way + trait);
  }
}

/// Each op that the front half left, with its rank and with its producers.
void addFeatures(Outcome &outcome, ModuleOp program) {
  program.walk([&](Operation *op) {
    auto shaped = op->getNumResults()
                      ? dyn_cast<RankedTensorType>(op->getResultTypes().front())
                      : nullptr;
    if (!shaped)
      return;
    StringRef name = op->getName().getStringRef();
    addFeature(outcome, name + Twine(shaped.getRank()) + "," +
                            Twine(op->getNumResults()));
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        addFeature(outcome, name + producer->getName().getStringRef());
  });
}

class WholeCheck {
public:
  WholeCheck(const Workbench &bench, const Case &tested,
             const CheckOptions &options)
      : tested(tested), options(options),
        compiler(*bench.target.wholeCompiler()),
        subject{compiler,
                bench.context,
                {tested.program, *tested.schedule.configuration,
                 bench.watchdog.passLimit()}},
        shownBy(subject.job.configuration) {}

  Outcome run() && {
    Judgement &judgement = outcome.judgement;
    if (llvm::Error error = prepare())
      judgement = judgementOf(std::move(error));
    // What cannot be run can still crash the compiler.
    if (reference || judgement.verdict == Verdict::Unsupported)
      judgement = examine();
    judgement.changed = isRight(judgement).has_value();
    if (options.assignBlame && isFinding(judgement.verdict))
      addReproduction(judgement);
    removeRepeats(outcome.features);
    return std::move(outcome);
  }

private:
  /// Makes the compiler's text, and the reference. Fails with why there is
  /// none.
  llvm::Error prepare() {
    if (!llvm::errorToBool(
            parseProgram(tested.program, subject.context).moveInto(program))) {
      if (llvm::Error error =
              compiler.write(*program).moveInto(subject.job.text))
        return error;
      subject.original = program->lookupSymbol<func::FuncOp>(tested.function);
    }
    if (tested.runs.empty() && !options.assignBlame)
      return makeError(Verdict::Unsupported,
                       "there are no inputs to run it on");
    if (!subject.original || !canInterpret(subject.original))
      if (llvm::Error error = readThroughCompiler())
        return makeError(Verdict::Unsupported, toString(std::move(error)));
    subject.original.getBody().walk(
        [&](Operation *) { ++outcome.measurements.ops; });
    if (llvm::Error error =
            Reference::compute(subject.original, tested).moveInto(reference))
      return error;
    reference->ignoreGlobals();
    subject.reference = &*reference;
    return llvm::Error::success();
  }

  llvm::Error readThroughCompiler() {
    subject.original = nullptr;
    llvm::Expected<std::string> text =
        compiler.toInterpretableForm(tested.program, subject.context);
    if (!text)
      return text.takeError();
    if (llvm::Error error =
            compiler.read(*text, subject.context).moveInto(program))
      return error;
    return findFunction(*program, tested.function).moveInto(subject.original);
  }

  Build compile() {
    Build build = compiler.compile(subject.job);
    // A user's text may be in a syntax that both sides read, but only one
    // prints.
    if (build.failure && build.failure->verdict == Verdict::ToolError &&
        subject.job.text != tested.program) {
      subject.job.text = tested.program;
      return compile();
    }
    return build;
  }

  Judgement examine() {
    Build build = compile();
    std::optional<RunningPass> running;
    if (options.assignBlame && build.failure &&
        isFinding(build.failure->verdict)) {
      if (build.failure->verdict != Verdict::Hang)
        if (std::optional<Judgement> earlier = findEarlierMiscompile())
          return *earlier;
      running = findFailingPass(build);
    }
    addFeatures(outcome, shownBy.backend, build.dispatches);
    if (build.failure)
      return judgeFailure(*build.failure, running);
    bool whole = shownBy.depth == Depth::Module;
    outcome.measurements.runnable = whole;
    if (!reference)
      return {Verdict::Unsupported,
              "it compiles, but " + outcome.judgement.message};
    Judgement judgement = whole ? judgeModule(build) : judgeDispatches(build);
    // The interpreter can judge floats that are too inexact on a device.
    if (judgement.verdict == Verdict::Unsupported && options.assignBlame)
      if (std::optional<Judgement> earlier = findEarlierMiscompile())
        return *earlier;
    if (!options.assignBlame || !isFinding(judgement.verdict) ||
        judgement.blame)
      return judgement;
    subject.job.limit *= kPatience;
    return whole ? traceBack(build, judgement) : traceInterpreted(judgement);
  }

  /// Code generation is not to blame for failing on dispatches that are wrong.
  std::optional<Judgement> findEarlierMiscompile() {
    if (!reference || shownBy.depth != Depth::Module)
      return std::nullopt;
    Configuration front = shownBy;
    front.depth = Depth::Dispatches;
    Judgement interpreted = subject.judgeUnder(front);
    if (interpreted.verdict != Verdict::WrongResult)
      return std::nullopt;
    return traceInterpreted(interpreted);
  }

  /// Gives a slow compile more time, which may put a new build in its place.
  std::optional<RunningPass> findFailingPass(Build &build) {
    CompileJob patient = subject.job;
    patient.limit *= kPatience;
    std::optional<RunningPass> running = compiler.findFailingPass(patient);
    if (build.failure->verdict != Verdict::Hang)
      return running;
    if (running && running->outOfTime)
      build.failure->message =
          llvm::formatv("no end after {0} s", patient.limit.count());
    else
      build = compiler.compile(subject.job = patient);
    return running;
  }

  Judgement judgeFailure(const CompileFailure &failure,
                         const std::optional<RunningPass> &running) {
    Judgement judgement{.verdict = failure.verdict,
                        .message = failure.message,
                        .frames = failure.frames};
    if (!isFinding(failure.verdict))
      judgement.message =
          "the compiler did not take the case: " + failure.message;
    else if (running)
      blameRunningPass(subject, *running, judgement);
    else if (options.assignBlame)
      judgement.blame.emplace();
    return judgement;
  }

  Judgement judgeDispatches(const Build &build) {
    llvm::Expected<Program> dispatches =
        compiler.read(build.output, subject.context);
    if (!dispatches)
      return judgementOf(dispatches.takeError());
    addFeatures(outcome, **dispatches);
    return reference->judge(**dispatches);
  }

  Judgement judgeModule(const Build &build) {
    Judgement judgement = subject.judgeModule(build.output, shownBy.backend);
    outcome.measurements.onDevice = isRight(judgement).has_value();
    return findRuntimeFault(judgement).value_or(judgement);
  }

  /// A death on the host may be a kernel's, and one on a GPU may be the
  /// emulator's. A program that shows both dies in the compiler's runtime.
  std::optional<Judgement> findRuntimeFault(const Judgement &first) {
    bool onHost = shownBy.backend == Backend::Cpu;
    if (first.verdict != (onHost ? Verdict::MemoryFault : Verdict::ToolError))
      return std::nullopt;
    Judgement second =
        subject.judgeUnder({onHost ? Backend::Gfx942 : Backend::Cpu,
                            Depth::Module, shownBy.flags});
    if (second.verdict != (onHost ? Verdict::ToolError : Verdict::MemoryFault))
      return std::nullopt;
    Judgement fault = onHost ? first : second;
    fault.blame = Blame{Stage::Runtime};
    shownBy.backend = Backend::Cpu;
    return fault;
  }

  Judgement traceInterpreted(Judgement last) {
    Judgement first = blameFrontHalf(subject);
    if (isFinding(first.verdict) || first.verdict == Verdict::ToolError)
      last = std::move(first);
    else
      last.blame = first.blame.value_or(Blame{});
    preferHost(last);
    return last;
  }

  Judgement traceBack(const Build &build, Judgement onDevice) {
    Configuration front = shownBy;
    front.depth = Depth::Dispatches;
    Judgement interpreted = subject.judgeUnder(front);
    if (interpreted.verdict != Verdict::Pass)
      interpreted = blameFrontHalf(subject);
    if (isFinding(interpreted.verdict) ||
        interpreted.verdict == Verdict::ToolError) {
      preferHost(interpreted);
      return interpreted;
    }
    if (std::optional<std::string> excuse = findExcuse(build, onDevice))
      return {Verdict::Unsupported, *excuse + ": " + onDevice.message};
    blameCodegen(subject, build.dispatches, onDevice);
    if (interpreted.blame)
      onDevice.blame->between = {interpreted.blame->between->front(),
                                 "iree-hal-serialize-all-executables"};
    if (onDevice.blame->codegen->cpuIsRight == false)
      shownBy.backend = Backend::Cpu;
    return onDevice;
  }

  /// Why generated code may be right although its values differ.
  std::optional<std::string> findExcuse(const Build &build,
                                        const Judgement &finding) {
    if (!finding.difference)
      return std::nullopt;
    if (llvm::cantFail(evaluate(subject.original, *finding.inputs))
            .metSpecialFloat)
      return "the run meets a NaN, a denormal or a power of a negative base, "
             "which IREE's back ends do not keep";
    auto usesWmma = [](const Dispatch &dispatch) {
      return llvm::any_of(dispatch.traits, [](StringRef trait) {
        return trait.starts_with("WMMA") && trait.ends_with("F16");
      });
    };
    if (!compiler.isEmulated(shownBy.backend) &&
        llvm::any_of(build.dispatches, usesWmma))
      return "this GPU's WMMA is inexact, so only --device emulator can judge "
             "it";
    return std::nullopt;
  }

  /// Anyone can run a module for the host, so a report shows it there if it
  /// can.
  void preferHost(const Judgement &finding) {
    Configuration host = {Backend::Cpu, Depth::Module, shownBy.flags};
    if (isFinding(finding.verdict) && shownBy != host &&
        isFinding(subject.judgeUnder(host).verdict))
      shownBy = host;
  }

  void addReproduction(Judgement &finding) {
    finding.compileCommand =
        compiler.compileCommand({subject.job.text, shownBy});
    finding.runCommand = compiler.runCommand(shownBy.backend);
    if (subject.job.text != tested.program)
      finding.compilerInput = subject.job.text;
    if (reference)
      addExpectedOutputs(subject.original, finding);
  }

  const Case &tested;
  const CheckOptions &options;
  WholeCompiler &compiler;
  Program program;
  std::optional<Reference> reference;
  Subject subject;
  /// The case's configuration, until a handier one shows the same finding.
  Configuration shownBy;
  Outcome outcome;
};

} // namespace

Outcome checkWholeCompile(const Workbench &bench, const Case &tested,
                          const CheckOptions &options) {
  if (!bench.target.wholeCompiler())
    return {{Verdict::ToolError,
             "the case is for a compiler that has a pipeline of its own"}};
  // The compiler's children have limits of their own.
  bench.watchdog.enter(Phase::Interpreting);
  return WholeCheck(bench, tested, options).run();
}

} // namespace shapefuzz
