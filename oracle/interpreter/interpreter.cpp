#include "oracle/interpreter/interpreter.h"

#include "core/time_sheet.h"
#include "oracle/interpreter/execution.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/memrefs.h"
#include "llvm/Support/FormatVariadic.h"

#include "core/program.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/attention.h"
#include "oracle/interpreter/globals.h"
#include "oracle/interpreter/kernel_marks.h"
#include "oracle/interpreter/symbols.h"
#include "oracle/interpreter/wide_floats.h"
#include "oracle/interpreter/workgroup_sample.h"
#include <cmath>

namespace shapefuzz {

using namespace mlir;
using namespace interpreter;

namespace {

bool fits(const Tensor &input, const Slot &argument) {
  // The command line has one spelling for a 64-bit integer and an index.
  bool typeFits = input.type == argument.declared ||
                  (!input.type.isFloat() && !argument.type.isFloat() &&
                   input.type.width == argument.type.width);
  if (!typeFits || countElements(input.shape) != std::ssize(input.elements))
    return false;
  if (!argument.isShaped)
    return input.shape.empty();
  return !argument.staticSizes ||
         succeeded(verifyCompatibleShape(*argument.staticSizes, input.shape));
}

llvm::Error checkInputs(func::FuncOp function, Slots arguments,
                        ArrayRef<Tensor> inputs) {
  if (inputs.size() != arguments.size())
    return llvm::createStringError(
        llvm::formatv("@{0} takes {1} inputs, but got {2}", function.getName(),
                      arguments.size(), inputs.size()));
  for (auto [i, input, argument] : llvm::enumerate(inputs, arguments))
    if (!fits(input, argument))
      return llvm::createStringError(
          llvm::formatv("input {0} is {1}, but @{2} takes {3}", i,
                        formatType(input.shape, input.type), function.getName(),
                        argument.value.getType()));
  llvm::SmallDenseMap<unsigned, ElementType> aliased;
  for (auto [i, input, argument] : llvm::enumerate(inputs, arguments))
    if (input.alias &&
        (!isa<BaseMemRefType>(argument.value.getType()) ||
         aliased.try_emplace(input.alias, input.type).first->second !=
             input.type))
      return llvm::createStringError(
          llvm::formatv("input {0} is an alias, which only memrefs of one "
                        "element type can be",
                        i));
  return llvm::Error::success();
}

Datum makeArgument(const Execution &at, const Slot &argument,
                   const Tensor &input) {
  if (at.machine.options.samplesWorkgroups)
    return makeRepeatingArgument(at, argument, input);
  Shaped value = at.create(argument.type, input.shape);
  for (auto [position, element] : llvm::enumerate(value.buffer->elements))
    element =
        at.machine.options.isSymbolic
            ? unknownInput(cast<BlockArgument>(argument.value).getArgNumber(),
                           position)
            : Scalar::decode(input.elements[position], argument.declared);
  if (!argument.isShaped)
    return {value[0]};
  if (isa<BaseMemRefType>(argument.value.getType()))
    value = copyToNewMemRef(at, argument.value.getType(), value);
  return {{}, std::move(value)};
}

/// Moves the arguments that are aliases of each other into one buffer.
void shareMemory(const Execution &at, Data &arguments,
                 ArrayRef<Tensor> inputs) {
  llvm::SmallDenseMap<unsigned, BufferRef> buffers;
  for (auto [argument, input] : llvm::zip(arguments, inputs)) {
    if (!input.alias)
      continue;
    Shaped own = argument.shaped;
    BufferRef &shared =
        buffers.try_emplace(input.alias, own.buffer).first->second;
    shared->resize(
        std::max(shared->elements.size(), own.buffer->elements.size()));
    argument.shaped.buffer = shared;
    at.copy(own, argument.shaped);
  }
}

void append(Output &output, const Scalar &element, const Machine &machine) {
  ElementType type = output.tensor.type;
  int64_t position = std::ssize(output.states);
  double bound =
      type.isFloat() && element.hasValue() ? errorBound(element, type) : 0;
  ElementState state = element.notJudgedIf(!std::isfinite(bound)).state;
  output.tensor.elements.push_back(element.isSymbolic() ? hashOfTerm(element)
                                                        : element.encode(type));
  output.states.push_back(state);
  output.errorBounds.push_back(state == ElementState::Defined ? bound : 0);
  if (state < ElementState::Uninitialised)
    return;
  const std::string &origin = state == ElementState::Poison
                                  ? machine.racingRead
                                  : machine.origins[element.bits];
  if (origin.empty())
    return;
  if (output.origins.empty() || output.origins.back().end != position ||
      output.origins.back().text != origin)
    output.origins.push_back({position, position, origin});
  ++output.origins.back().end;
}

Output makeOutput(const Execution &at, const Shaped &shaped) {
  Output output = {{shaped.type(), shaped.sizes}};
  if (at.machine.options.samplesWorkgroups) {
    output.positions = computedPositions(shaped);
    output.tensor.shape = {std::ssize(output.positions)};
    for (int64_t position : output.positions)
      append(output, at.load(*shaped.buffer, position), at.machine);
    return output;
  }
  size_t count = std::min<size_t>(shaped.count(), kMaxElements);
  output.tensor.elements.reserve(count);
  output.states.reserve(count);
  output.errorBounds.reserve(count);
  at.forEachIndex(shaped.sizes, [&](const Shape &indices) {
    append(output, at.load(*shaped.buffer, shaped.positionOf(indices)),
           at.machine);
  });
  return output;
}

Output makeResult(const Execution &at, const Datum &value, Type type) {
  ElementType element = *ElementType::of(getElementTypeOrSelf(type));
  if (at.machine.options.widening)
    element = widen(element);
  Output output = makeOutput(at, value.shaped.buffer
                                     ? value.shaped
                                     : at.create(element, {}, value.scalar));
  output.tensor.type = element;
  return output;
}

Output makeFinalContents(const Execution &at, const Shaped &memory) {
  Output output = makeOutput(at, memory);
  // The original promises nothing about what bufferization leaves there.
  if (memory.buffer->isGivenAway && at.machine.options.isOriginal)
    llvm::replace(output.states, ElementState::NotJudged,
                  ElementState::Uninitialised);
  return output;
}

void addGlobals(const Execution &at, Block &module, Evaluation &evaluation) {
  for (Operation &op : module) {
    if (at.failed() || !isPublicGlobal(&op))
      continue;
    bool wasTouched = at.machine.globals.contains(&op);
    Shaped contents = contentsOfGlobal(at, &op);
    if (!at.failed())
      evaluation.globals[SymbolTable::getSymbolName(&op).str()] =
          makeFinalContents(at, contents);
    // Elided weights, say, that the function does not need.
    else if (!wasTouched)
      at.machine.failure.reset();
  }
}

/// What runs, in order, when `function` is called in a fresh IREE module: the
/// initializers, and last the function itself.
llvm::Expected<std::vector<const Function *>> indexCall(FunctionIndex &index,
                                                        func::FuncOp function) {
  std::vector<Operation *> ops;
  if (Block *module = function->getBlock())
    for (Operation &op : *module)
      if (op.getName().getStringRef() == "util.initializer")
        ops.push_back(&op);
  ops.push_back(function);
  std::vector<const Function *> indexed;
  for (Operation *op : ops)
    if (llvm::Error error = index.add(op).moveInto(indexed.emplace_back()))
      return error;
  return indexed;
}

llvm::Expected<Evaluation> run(Machine &machine, func::FuncOp function,
                               ArrayRef<Tensor> inputs) {
  const EvaluationOptions &options = machine.options;
  if (auto lanes = function->getAttrOfType<IntegerAttr>(kWaveSizeAttribute))
    machine.waveSize = lanes.getInt();
  FunctionIndex index(options.widening.has_value());
  llvm::Expected<std::vector<const Function *>> indexed =
      indexCall(index, function);
  if (!indexed)
    return indexed.takeError();
  for (const std::string &name : index.unknowns)
    if (options.allowedUnknowns && !options.allowedUnknowns->contains(name))
      return makeError(Verdict::Unsupported,
                       name + (name.starts_with('@')
                                   ? " has no body to interpret"
                                   : " is not known"));
  Strand strand;
  const Function &entry = *indexed->back();
  Frame frame(Function(), strand);
  Execution at(machine, frame, entry.root);
  if (llvm::Error error = options.samplesWorkgroups
                              ? llvm::Error::success()
                              : checkInputs(function, at.arguments(), inputs))
    return error;

  Data arguments;
  for (auto [argument, input] : llvm::zip(at.arguments(), inputs))
    arguments.push_back(makeArgument(at, argument, input));
  if (!at.failed())
    shareMemory(at, arguments, inputs);
  // A tensor argument lives only until its last use.
  SmallVector<Shaped> memrefs;
  for (auto [argument, type] :
       llvm::zip(arguments, function.getArgumentTypes()))
    memrefs.push_back(isa<BaseMemRefType>(type) ? argument.shaped : Shaped());
  for (const Function *initializer : llvm::drop_end(*indexed))
    at.call(*initializer, {});
  Data results = at.call(entry, std::move(arguments));

  Evaluation evaluation;
  for (auto [result, type] : llvm::zip(results, function.getResultTypes()))
    evaluation.results.push_back(makeResult(at, result, type));
  for (const Shaped &memref : memrefs)
    evaluation.arguments.push_back(
        memref.buffer ? std::optional(makeFinalContents(at, memref))
                      : std::nullopt);
  if (Block *module = function->getBlock())
    addGlobals(at, *module, evaluation);
  if (machine.failure)
    return llvm::make_error<VerdictError>(*machine.failure);
  auto add = [&](Output &output, const Scalar &element) {
    append(output, element, machine);
  };
  evaluation.effects = machine.calls.outputs(/*sorted=*/false, add);
  evaluation.sortedEffects = machine.calls.outputs(/*sorted=*/true, add);
  evaluation.hasUnorderedCalls = machine.calls.isUnordered;
  evaluation.printed = std::move(machine.calls.text);
  evaluation.unknowns = std::move(index.unknowns);
  evaluation.steps = machine.steps;
  evaluation.metSpecialFloat = machine.metSpecialFloat;
  evaluation.narrowings = machine.narrowings;
  if (machine.sampledWorkgroups > 0)
    evaluation.workgroupsForEachRun =
        static_cast<double>(machine.allWorkgroups) /
        static_cast<double>(machine.sampledWorkgroups);
  return evaluation;
}

} // namespace

llvm::Expected<Evaluation> evaluate(func::FuncOp function,
                                    ArrayRef<Tensor> inputs,
                                    const EvaluationOptions &options) try {
  if (OwningOpRef<ModuleOp> expanded = withoutAttention(function))
    return evaluate(lookupFunction(*expanded, function.getName()), inputs,
                    options);
  Timed timed(options.launcher ? Work::Device : Work::Interpreting);
  Machine machine(options);
  llvm::Expected<Evaluation> evaluation = run(machine, function, inputs);
  if (!evaluation || !machine.hasOvertakenRead)
    return evaluation;
  Machine mirror(options);
  mirror.isMirrored = true;
  mirror.sampledWorkgroups = machine.sampledWorkgroups;
  llvm::Expected<Evaluation> mirrored = run(mirror, function, inputs);
  if (!mirrored)
    return mirrored;
  for (const auto &[name, seen] : mirrored->outputs()) {
    Output &output = *evaluation->find(name);
    for (auto [state, other] : llvm::zip(output.states, seen->states))
      state = std::max(state, other);
    llvm::append_range(output.origins, seen->origins);
  }
  return evaluation;
} catch (const std::bad_alloc &) {
  return makeError(Verdict::Unsupported, kOutOfMemory);
}

bool canInterpret(func::FuncOp function) {
  if (OwningOpRef<ModuleOp> expanded = withoutAttention(function))
    return canInterpret(lookupFunction(*expanded, function.getName()));
  FunctionIndex index;
  return !llvm::errorToBool(indexCall(index, function).takeError()) &&
         index.unknowns.empty();
}

bool isTooLargeToRun(func::FuncOp function, uint64_t stepLimit) {
  if (OwningOpRef<ModuleOp> expanded = withoutAttention(function))
    return isTooLargeToRun(lookupFunction(*expanded, function.getName()),
                           stepLimit);
  auto countOf = [](ArrayRef<int64_t> sizes) {
    double count = 1;
    for (int64_t size : sizes)
      count *= static_cast<double>(std::max<int64_t>(size, 0));
    return count;
  };
  double steps = 0;
  for (Operation &op : function.front()) {
    for (Type type : op.getOperandTypes())
      if (auto tensor = dyn_cast<RankedTensorType>(type);
          tensor && countOf(tensor.getShape()) > kMaxElements)
        return true;
    if (auto structured = dyn_cast<linalg::LinalgOp>(op);
        structured && structured.getShapesToLoopsMap())
      steps += countOf(structured.getStaticLoopRanges()) *
               static_cast<double>(
                   structured.getBlock()->getOperations().size() - 1);
  }
  return steps > static_cast<double>(stepLimit);
}

} // namespace shapefuzz
