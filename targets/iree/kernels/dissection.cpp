#include "targets/iree/kernels/dissection.h"

#include "device/hip_environment.h"
#include "oracle/interpreter/interpreter.h"
#include "oracle/iree_ops.h"
#include "process/messages.h"
#include "process/watchdog.h"
#include "targets/iree/dump_folder.h"
#include "targets/iree/kernels/executables.h"
#include "targets/iree/kernels/large_launch.h"
#include "targets/iree/kernels/reading.h"
#include "targets/iree/pass_log.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;

namespace {

constexpr StringLiteral kMakesInterfaces = "iree-hal-materialize-interfaces";
constexpr StringLiteral kSubstitutes = "iree-hal-substitute-executables";
/// Printing after each pass takes time, and a hang has been ruled out.
constexpr unsigned kPatience = 6;

/// One executable on its way to LLVM.
struct Descent {
  struct Dump {
    Step step;
    std::string text;
  };

  /// The first has no step.
  std::vector<Dump> dumps;
  std::string firstOfBackend;
  /// In the LLVM dialect.
  std::string end;
  std::set<std::string> changers;
};

Ir kernelIr(const Release &release, MLIRContext &context,
            const KernelInterface &interface, std::string text,
            bool isGeneric) {
  auto shared = std::make_shared<std::string>(std::move(text));
  return {[&release, shared, isGeneric] {
            return isGeneric ? release.toCustomForm(*shared) : *shared;
          },
          [=, &release, &context]() -> Expected<Program> {
            Expected<std::string> generic =
                isGeneric ? *shared : release.toGenericForm(*shared);
            return generic ? readKernel(*generic, context, interface)
                           : unsupported(toString(generic.takeError()));
          },
          [=, &release, &context](std::string later) {
            return kernelIr(release, context, interface, std::move(later),
                            /*isGeneric=*/false);
          }};
}

bool isInLlvm(StringRef text) { return text.contains("\"llvm.return\""); }

func::FuncOp sourceOf(const KernelCall &call) {
  return lookupFunction(call.trace->snapshots[call.source].ir.meaningOrNull(),
                        call.dispatch.name);
}

llvm::Error requireSmall(ArrayRef<KernelArgument> arguments) {
  for (const KernelArgument &argument : arguments)
    if (!countElements(argument.count))
      return unsupported("a binding is too large to run");
  return llvm::Error::success();
}

Inputs makeUpInputs(ArrayRef<KernelArgument> arguments, int64_t low,
                    int64_t high) {
  Inputs inputs;
  for (const KernelArgument &argument : arguments)
    inputs.push_back(makeUpTensor(argument.element(), argument.count, low, high,
                                  inputs.size()));
  return inputs;
}

class Dissector {
public:
  Dissector(Release &release, MLIRContext &context, const CompileJob &job)
      : release(release), context(context), job(job) {}

  llvm::Error run(StringRef program, const Parameters &parameters,
                  const Inputs *inputs) {
    if (llvm::Error error =
            job.focus ? compileInFocus(program) : compileToSources(program))
      return error;
    if (inputs)
      return runHost(parameters, *inputs);
    for (const auto &[name, executable] : made.executables)
      for (const std::string &function : exportsOf(executable))
        if (llvm::Error error = makeUpCall(name, function))
          return error;
    return dissection.calls.empty() ? unsupported("it exports no kernel")
                                    : llvm::Error::success();
  }

  /// Host code of static shape gives each dispatch constant operands.
  Expected<std::vector<LargeCall>> findLargeCalls(StringRef program) {
    std::optional<Chip> chip = job.schedule.configuration->backend.chip;
    if (!chip)
      return unsupported(
          "only the workgroups of an emulated GPU can be sampled");
    if (llvm::Error error = compileToSources(program))
      return error;
    InvocationResult module =
        release.library.invoke(invocationOf(program, Stop::Module, {}));
    if (module.failure)
      return unsupported(module.failure->text);
    auto code = std::make_shared<const std::string>(std::move(module.output));
    AnyDialect anyDialect(context);
    Expected<Program> host = parseIreeDump(made.host, context);
    if (!host)
      return host.takeError();
    std::vector<LargeCall> calls;
    std::set<uint64_t> seen;
    for (Operation *op : opsNamed(**host, "stream.cmd.dispatch")) {
      std::array<Shape, 3> numbers;
      auto &[workload, constants, lengths] = numbers;
      for (auto [group, list] : llvm::zip(std::array{0, 1, 5}, numbers))
        if (llvm::Error error =
                computeIndices(operandGroup(op, group)).moveInto(list))
          return error;
      auto entry =
          cast<SymbolRefAttr>(op->getAttrOfType<ArrayAttr>("entry_points")[0]);
      std::string executable = entry.getRootReference().str();
      Expected<Prepared> kernel = prepare(
          executable, entry.getLeafReference().str(),
          [&](func::FuncOp) { return constants; }, &workload);
      auto grid = kernel ? readGrid(descentOf(executable).end, context,
                                    kernel->interface)
                         : kernel.takeError();
      if (!grid)
        return grid.takeError();
      LargeCall large{kernel->call, *chip, grid->first, grid->second};
      large.device = emulatorNameFor(*chip);
      addLaunch(large, code, kernel->interface, lengths);
      if (seen.insert(large.call.identity).second)
        calls.push_back(std::move(large));
    }
    return calls;
  }

  Dissection dissection{
      .scheduling = {"iree-flow-transformation-pipeline",
                     kMakesInterfaces.str()},
      .hints = {"iree_codegen.vector_tile_sizes", "lowering_config"}};

private:
  /// A call without its inputs.
  struct Prepared {
    KernelCall call;
    KernelInterface interface;
  };

  Invocation invocationOf(StringRef text, Stop stop,
                          ArrayRef<std::string> more) {
    Invocation invocation{text,
                          release.flagsFor(*job.schedule.configuration, text),
                          stop, job.limit * kPatience};
    llvm::append_range(invocation.flags, more);
    llvm::append_values(invocation.flags, kGeneric, kNoHex);
    return invocation;
  }

  llvm::Error compileToSources(StringRef program) {
    InvocationResult sources = release.library.invoke(invocationOf(
        program, Stop::ExecutableSources,
        {"--mlir-print-ir-after=" + kMakesInterfaces.str(), kNoAliases}));
    if (sources.failure)
      return unsupported(sources.failure->text);
    std::vector<LogEntry> log = splitLog(sources.log);
    given = splitModule(sources.output);
    // Constant evaluation has printed modules of its own before.
    made = log.empty() ? given : splitModule(log.back().ir);
    return llvm::Error::success();
  }

  /// One compile gives the host code and all descents.
  llvm::Error compileInFocus(StringRef program) {
    InvocationResult result = release.library.invoke(
        invocationOf(program, stopFor(job.focus->reach),
                     {"--mlir-print-ir-after=" + kMakesInterfaces.str() + "," +
                          *job.focus->pass,
                      kModuleScope, kNoAliases}));
    if (result.failure)
      return unsupported(result.failure->text);
    for (const LogEntry &dump : splitLog(result.log)) {
      SplitModule module = splitModule(dump.ir);
      if (dump.pass == kMakesInterfaces) {
        made = module;
        descents.clear();
      }
      for (auto &[name, text] : module.executables)
        if (made.executables.contains(name) && !isInLlvm(text))
          descents[name].dumps = {{{}, made.executables[name]},
                                  {{dump.pass.str()}, std::move(text)}};
    }
    return llvm::Error::success();
  }

  const Descent &descentOf(const std::string &name) {
    auto [entry, isNew] = descents.try_emplace(name);
    Descent &descent = entry->second;
    if (!isNew)
      return descent;
    auto add = [&](Step step, StringRef text) {
      if (descent.dumps.empty() ||
          StringRef(descent.dumps.back().text).trim() != text.trim())
        descent.dumps.push_back({std::move(step), text.str()});
    };
    add({}, made.executables[name]);
    add({kSubstitutes.str()}, given.executables[name]);
    InvocationResult result = invokeWithManyDumps(
        release.library,
        invocationOf(given.executables[name], Stop::SourcesToTargets,
                     {"--mlir-print-ir-after-all",
                      "--mlir-print-ir-after-change", kModuleScope}));
    if (result.failure && result.failure->verdict == Verdict::ToolError)
      dissection.failure = result.failure;
    descent.end = result.output;
    StringRef last = StringRef(given.executables[name]).trim();
    for (const LogEntry &dump : splitLog(result.log)) {
      if (dump.kind == LogEntry::Kind::Failed)
        break;
      if (std::exchange(last, dump.ir.trim()) == dump.ir.trim())
        continue;
      descent.changers.insert(dump.pass.str());
      if (descent.firstOfBackend.empty() && isInLlvm(dump.ir))
        descent.firstOfBackend = dump.pass.str();
      if (descent.firstOfBackend.empty())
        add(stepInExecutable(dump), dump.ir);
    }
    return descent;
  }

  /// The source is the first form that can be run, since data tiling chooses
  /// the layout of the bindings only in code generation.
  Expected<Prepared> prepare(const std::string &executable,
                             const std::string &function,
                             ConstantChooser choose, const Shape *workload) {
    const Descent &descent = descentOf(executable);
    std::optional<VerdictError> whyNot;
    for (auto [index, dump] : llvm::enumerate(descent.dumps)) {
      enterPhase(Phase::Interpreting);
      Expected<KernelInterface> interface =
          readInterface(dump.text, context, function, choose);
      if (!interface) {
        whyNot = takeVerdict(interface.takeError());
        if (StringRef(dump.text).contains("#iree_encoding."))
          continue;
        break;
      }
      interface->laneOrder = job.laneOrder;
      if (workload)
        interface->workload = *workload;
      auto irOf = [&](const std::string &text) {
        return kernelIr(release, context, *interface, text, /*isGeneric=*/true);
      };
      auto trace = std::make_shared<Trace>(irOf(descent.dumps.front().text),
                                           Grain::Pipeline);
      KernelCall call{{function}, {}, trace, index, descent.firstOfBackend};
      call.changers = descent.changers;
      call.identity = llvm::xxh3_64bits(encode(
          std::tie(function, interface->constants, interface->workload,
                   job.laneOrder, dump.text, descent.dumps.back().text)));
      for (const auto &[step, text] : llvm::drop_begin(descent.dumps)) {
        trace->snapshots.push_back({{step, Stage::Codegen}, irOf(text)});
        if (call.dispatch.pipeline.empty())
          call.dispatch.pipeline = pipelineIn(text).str();
      }
      call.bindings.kernel = function;
      for (int64_t constant : interface->constants)
        call.bindings.constants.push_back(static_cast<uint32_t>(constant));
      for (const KernelArgument &argument : interface->arguments)
        call.bindings.ranges.push_back(
            {argument.binding, static_cast<uint64_t>(argument.start),
             static_cast<uint64_t>(argument.bytes())});
      if (llvm::Error error = trace->snapshots[index].ir.meaning().takeError())
        return error;
      return Prepared{std::move(call), std::move(*interface)};
    }
    return llvm::make_error<VerdictError>(*whyNot);
  }

  llvm::Error runHost(const Parameters &parameters, const Inputs &inputs) {
    Expected<Program> host = readHostProgram(made.host, parameters, context);
    Expected<func::FuncOp> entry =
        host ? findFunction(**host, job.function) : host.takeError();
    if (!entry)
      return unsupported(toString(entry.takeError()));
    auto dispatcher = [&](DispatchRequest &request) {
      return dispatch(request);
    };
    Expected<Evaluation> evaluation =
        evaluate(*entry, inputs, {.dispatcher = dispatcher});
    if (!evaluation)
      return evaluation.errorIsA<VerdictError>()
                 ? evaluation.takeError()
                 : unsupported(toString(evaluation.takeError()));
    for (Output &result : evaluation->results)
      dissection.results.push_back({std::move(result.tensor)});
    return llvm::Error::success();
  }

  llvm::Error dispatch(DispatchRequest &request) {
    std::tuple key(request.function.str(), request.constants, request.workload);
    if (!prepared.contains(key))
      if (llvm::Error error =
              prepare(
                  request.executable.str(), request.function.str(),
                  [&](func::FuncOp) { return request.constants; },
                  &request.workload)
                  .moveInto(prepared[key]))
        return error;
    KernelCall call = prepared[key].call;
    ArrayRef arguments = prepared[key].interface.arguments;
    if (llvm::Error error = requireSmall(arguments))
      return error;
    for (const KernelArgument &argument : arguments) {
      const auto &[binding, type, start, count] = argument;
      Tensor &input =
          call.inputs.emplace_back(argument.element(), Shape{count});
      if (binding >= request.bindings.size() || start < 0 ||
          (count > 0 &&
           start + argument.bytes() > std::ssize(request.bindings[binding])))
        return makeError(Verdict::UndefinedInput,
                         "binding " + Twine(binding) + " of " +
                             request.function + " is too short");
      for (int64_t i = 0; i < count; ++i)
        input.elements.push_back(
            loadPacked(&request.bindings[binding][start], i, input.type));
    }
    enterPhase(Phase::Interpreting);
    Expected<Evaluation> run =
        evaluate(sourceOf(call), call.inputs, {.maySpeculate = true});
    if (!run)
      return run.takeError();
    for (auto [argument, input, output] :
         llvm::zip(arguments, call.inputs, run->arguments))
      for (int64_t i = 0; i < argument.count; ++i)
        if (output->states[i] <= ElementState::NotJudged &&
            (output->tensor.elements[i] != input.elements[i] ||
             input.type.width == 1))
          storePacked(&request.bindings[argument.binding][argument.start], i,
                      input.type, output->tensor.elements[i]);
    dissection.calls.push_back(std::move(call));
    return llvm::Error::success();
  }

  /// Takes the largest sizes, and then the most varied elements, on which the
  /// source is defined and meets no NaN.
  llvm::Error makeUpCall(const std::string &executable,
                         const std::string &function) {
    constexpr uint64_t kMostStepsAtChosenSizes = 20'000'000;
    constexpr std::pair<int64_t, int64_t> kRanges[] = {
        {-7, 7}, {1, 4}, {0, 1}, {0, 0}};
    std::string whyNot;
    for (int64_t size : {37, 7, 4, 2, 1}) {
      bool isStatic = false;
      Expected<Prepared> kernel = prepare(
          executable, function,
          [&](func::FuncOp source) {
            Shape constants = makeUpConstants(source, size);
            isStatic = constants == makeUpConstants(source, 1);
            return constants;
          },
          /*workload=*/nullptr);
      if (!kernel) {
        whyNot = toString(kernel.takeError());
        continue;
      }
      if (llvm::Error error = requireSmall(kernel->interface.arguments)) {
        whyNot = toString(std::move(error));
        continue;
      }
      EvaluationOptions options{.maySpeculate = true};
      if (!isStatic)
        options.stepLimit = kMostStepsAtChosenSizes;
      for (auto [low, high] : kRanges) {
        enterPhase(Phase::Interpreting);
        kernel->call.inputs =
            makeUpInputs(kernel->interface.arguments, low, high);
        Expected<Evaluation> run =
            evaluate(sourceOf(kernel->call), kernel->call.inputs, options);
        if (run && !run->metSpecialFloat) {
          dissection.calls.push_back(std::move(kernel->call));
          return llvm::Error::success();
        }
        VerdictError failure =
            run ? VerdictError(Verdict::UndefinedInput, "each run meets a NaN")
                : takeVerdict(run.takeError());
        whyNot = failure.text;
        if (failure.verdict != Verdict::UndefinedInput)
          break;
      }
      if (isStatic)
        break;
    }
    return unsupported("found no way to call @" + function + ": " + whyNot);
  }

  Release &release;
  MLIRContext &context;
  const CompileJob &job;
  /// As IREE made the executables, and as code generation gets them.
  SplitModule made;
  SplitModule given;
  std::map<std::string, Descent> descents;
  std::map<std::tuple<std::string, Shape, Shape>, Prepared> prepared;
};

} // namespace

Dissection dissect(Release &release, MLIRContext &context,
                   const CompileJob &job, StringRef program,
                   const Parameters &parameters, const Inputs *inputs) {
  Dissector dissector(release, context, job);
  if (llvm::Error error = dissector.run(program, parameters, inputs))
    dissector.dissection.failure = takeVerdict(std::move(error));
  return std::move(dissector.dissection);
}

Expected<std::vector<LargeCall>> findLargeCalls(Release &release,
                                                MLIRContext &context,
                                                const CompileJob &job,
                                                StringRef program) {
  return Dissector(release, context, job).findLargeCalls(program);
}

} // namespace shapefuzz::iree
