#include "oracle/interpreter/interpreter.h"
#include "targets/iree/configurations.h"
#include "targets/iree/module_runner.h"
#include "targets/iree/syntax/entry_points.h"
#include "targets/iree/whole_compile.h"
#include "targets/opt/opt_target.h"
#include "targets/stepwise.h"
#include "targets/targets.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {
namespace iree {
namespace {

using llvm::Expected;
using llvm::StringRef;

/// The emulator is far slower than any device, and no run is retried.
constexpr std::chrono::seconds kRunLimit{60};

bool usesFloatWmma(const Dispatch &dispatch) {
  return llvm::any_of(dispatch.traits, [](StringRef trait) {
    return trait.starts_with("WMMA") && trait.ends_with("F16");
  });
}

DeviceName deviceOf(const Backend &backend, const ModuleRunner &runner) {
  if (runner.gpu)
    return {runner.gpu->name, runner.gpu->isEmulator};
  return {backend.isHost() ? "host" : "none"};
}

std::vector<std::string> optFlagsOf(const TargetOptions &options) {
  std::vector<std::string> flags = options.toolFlags;
  flags.emplace_back(kNoHex);
  return flags;
}

/// A case with a configuration goes through IREE's own pipeline, and single
/// passes go through its iree-opt.
class IreeTarget : public OptTarget {
public:
  IreeTarget(Release release, const TargetOptions &options,
             mlir::MLIRContext &context)
      : OptTarget(release.files.optTool, context, optFlagsOf(options)),
        release(std::move(release)), options(options),
        memory{options.parameters} {}

  /// Each back end needs a device. `--device hip` keeps to the chips that are
  /// there.
  llvm::Error start() {
    if (options.backend && !release.knows(*options.backend))
      return llvm::createStringError("--chip: " + release.name() +
                                     " does not compile for " +
                                     toString(*options.backend));
    std::string whyNot;
    for (const Backend &backend :
         options.backend ? std::vector{*options.backend} : allBackends())
      if (llvm::Error error = runnerFor(backend).takeError())
        whyNot = toString(std::move(error));
      else
        backends.push_back(backend);
    if (!whyNot.empty() && (options.device != DeviceChoice::Hip ||
                            backends.empty() || backends.front() == kHost))
      return llvm::createStringError(whyNot);
    if (options.lowering &&
        (release.syntax < kFirstTunedRelease || options.backend == kHost))
      return llvm::createStringError(
          "--lowering needs a GPU, and IREE 3.11 or later");
    return validateFlags(release, backends.front(), options.ireeFlags);
  }

  /// Its library has loaded.
  llvm::Error tryOut() override { return llvm::Error::success(); }

  TargetDescription describe() override {
    constexpr unsigned kWeightOfHost = 2;
    std::vector<Backend> drawn;
    TargetDescription description{.compiler = release.name(),
                                  .passTool = release.files.optTool};
    for (const Backend &backend : backends) {
      if (!options.backend && !release.knows(backend))
        continue;
      drawn.insert(drawn.end(),
                   options.backend ? 1
                   : backend.chip  ? factsOf(*backend.chip).weight
                                   : kWeightOfHost,
                   backend);
      description.devices[backend] = deviceOf(backend, runners[backend]);
    }
    description.space = caseSpaceOf(release, drawn, options);
    return description;
  }

  Expected<Ir> import(const Case &tested) override {
    if (!tested.schedule.configuration)
      return OptTarget::import(tested);
    if (llvm::Error error = checkDataIsThere(tested.program))
      return error;
    if (llvm::Error error = memory.turnTo(release, context, tested.program))
      return error;
    if (tested.schedule.configuration->lowering &&
        release.syntax < kFirstTunedRelease)
      return makeError(Verdict::Unsupported,
                       "a lowering needs IREE 3.11 or later");
    std::string compiled = tested.program;
    std::string judged = tested.program;
    if (StringRef text = tested.program;
        text.contains("check.expect_") || text.contains("!hal.fence"))
      if (auto generic =
              llvm::expectedToOptional(release.toGenericForm(text))) {
        std::string marked = markFencedFunctions(*generic);
        compiled =
            release.toCustomForm(returnCheckedValues(marked, Checks::Remove));
        judged =
            release.toCustomForm(returnCheckedValues(marked, Checks::Keep));
      }
    auto read = [this, parameters = memory.parameters, text = judged,
                 name = tested.function]() -> Expected<Program> {
      if (auto program = llvm::expectedToOptional(parseProgram(text, context)))
        if (auto function = lookupFunction(**program, name);
            function && canInterpret(function))
          return std::move(*program);
      return WholeCompile::read(release, context, *parameters, text);
    };
    return Ir([compiled] { return compiled; }, read);
  }

  Trace compile(const CompileJob &job) override {
    if (!job.schedule.configuration)
      return OptTarget::compile(job);
    WholeCompile whole(release, context, memory, job);
    Trace trace = whole.ends();
    if (trace.code)
      addRuntime(*trace.code, std::move(whole.module), whole.parameters,
                 job.schedule.configuration->backend);
    return trace;
  }

  std::optional<uint64_t> identify(const CompileJob &job) override {
    if (!job.schedule.configuration)
      return OptTarget::identify(job);
    WholeCompile whole(release, context, memory, job);
    Trace trace = whole.ends();
    if (!trace.code)
      return hashOf(trace);
    auto runtime = llvm::MemoryBuffer::getFile(release.files.runTool);
    if (!runtime)
      return std::nullopt;
    return llvm::xxh3_64bits(whole.module) ^
           llvm::xxh3_64bits((*runtime)->getBuffer());
  }

  Trace expand(const CompileJob &job) override {
    return job.schedule.configuration
               ? WholeCompile(release, context, memory, job).passes()
               : OptTarget::expand(job);
  }

  Dissection dissect(const CompileJob &job, const Inputs &inputs) override {
    return WholeCompile(release, context, memory, job).dissect(inputs);
  }

  Expected<std::vector<LargeCall>>
  findLargeCalls(const CompileJob &job) override {
    return WholeCompile(release, context, memory, job).findLargeCalls();
  }

  std::vector<Variant> variants(const CompileJob &job,
                                llvm::ArrayRef<Dispatch> suspects) override {
    std::vector<Variant> all;
    auto add = [&](Variant::Kind kind) -> Configuration & {
      Configuration &configuration =
          *all.emplace_back(kind, job.schedule).schedule.configuration;
      configuration.depth = Depth::Module;
      return configuration;
    };
    if (!job.schedule.configuration)
      return all;
    add(Variant::Kind::OnHost).backend = kHost;
    add(Variant::Kind::OnOtherChip).backend = {
        *llvm::find_if(kAllChips, [&](Chip chip) {
          return chip != job.schedule.configuration->backend.chip;
        })};
    for (const std::string &flag :
         flagVariantsOf(release, *job.schedule.configuration, suspects)) {
      add(Variant::Kind::WithFlag).flags.push_back(flag);
      all.back().flag = flag;
    }
    return all;
  }

  Commands reproduce(const CompileJob &job) override {
    const std::optional<Configuration> &configuration =
        job.schedule.configuration;
    if (!configuration)
      return OptTarget::reproduce(job);
    Commands commands{.compile = {release.files.compileTool}};
    llvm::append_range(commands.compile,
                       release.flagsFor(*configuration, job.input.text()));
    // Stock tools have no way to make up the same parameters.
    if (auto runner =
            llvm::expectedToOptional(runnerFor(configuration->backend));
        runner && configuration->backend.otherChip.empty() &&
        !Parameters::areIn(job.input.text()))
      commands.run = runner->command();
    return commands;
  }

  Expected<std::string> toGenericForm(StringRef text) override {
    return release.toGenericForm(text);
  }

private:
  /// Looks for the back end's device when it is first asked for.
  Expected<ModuleRunner> runnerFor(const Backend &backend) {
    if (auto known = runners.find(backend); known != runners.end())
      return known->second;
    ModuleRunner runner{.tool = release.files.runTool,
                        .withholdsUnreadArguments =
                            release.syntax < IreeVersion{3, 9}};
    if (!backend.otherChip.empty() && options.device != DeviceChoice::Auto)
      return llvm::createStringError("--device: no device runs code for " +
                                     backend.otherChip);
    if (backend.chip)
      if (llvm::Error error =
              findDevice(options.device, *backend.chip, options.slot)
                  .moveInto(runner.gpu))
        return error;
    return runners[backend] = runner;
  }

  void addRuntime(Executable &code, std::string module,
                  const std::shared_ptr<const Parameters> &parameters,
                  const Backend &backend) {
    code.call = [this, backend, parameters, module = std::move(module)](
                    mlir::func::FuncOp function, const Inputs &inputs,
                    llvm::ArrayRef<KernelBindings> bindings) {
      Expected<ModuleRunner> runner = runnerFor(backend);
      if (runner && !backend.otherChip.empty())
        runner = makeError(Verdict::Unsupported,
                           "no device runs code for " + backend.otherChip);
      if (runner) {
        runner->parameters = parameters;
        runner->bindings = bindings;
      }
      return runner ? runner->run(module, function, inputs, kRunLimit)
                    : runner.takeError();
    };
    std::optional<ModuleRunner> runner =
        llvm::expectedToOptional(runnerFor(backend));
    code.runsOn = backend.isHost()          ? RunsOn::Host
                  : !runner || !runner->gpu ? RunsOn::Nothing
                  : runner->gpu->isEmulator ? RunsOn::Emulator
                                            : RunsOn::Hardware;
    code.device = deviceOf(backend, runner.value_or(ModuleRunner())).name;
    code.keepsSpecialFloats = false;
    if (code.runsOn == RunsOn::Hardware &&
        llvm::any_of(code.dispatches, usesFloatWmma))
      code.excuse =
          "this GPU's WMMA is inexact, so only --device emulator can judge it";
  }

  Release release;
  TargetOptions options;
  CaseMemory memory;
  std::vector<Backend> backends;
  std::map<Backend, ModuleRunner> runners;
};

Expected<std::unique_ptr<Target>> create(const TargetOptions &options,
                                         mlir::MLIRContext &context) {
  // Loading the library takes longer than most passes.
  if (options.passes) {
    Expected<Installation> files = findInstallation(options.iree);
    return files ? OptTarget::open(files->optTool, context, optFlagsOf(options))
                 : files.takeError();
  }
  Expected<Release> release = Release::open(options.iree, context);
  if (!release)
    return release.takeError();
  auto target =
      std::make_unique<IreeTarget>(std::move(*release), options, context);
  if (llvm::Error error = target->start())
    return error;
  return target;
}

} // namespace
} // namespace iree

const TargetKind kIreeTarget{.name = "iree",
                             .create = iree::create,
                             .runsKernels = true,
                             .takesConfiguration = true,
                             .blameRevision = 3};

} // namespace shapefuzz
