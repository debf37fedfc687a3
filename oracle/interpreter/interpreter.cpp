#include "oracle/interpreter/interpreter.h"

#include "core/time_sheet.h"
#include "oracle/interpreter/execution.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/memrefs.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace shapefuzz {

using namespace mlir;
using namespace interpreter;

namespace {

bool fits(const Tensor &input, const Slot &argument) {
  // The command line has one spelling for a 64-bit integer and an index.
  bool typeFits = input.type == argument.type ||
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
  return llvm::Error::success();
}

Datum makeArgument(const Execution &at, const Slot &argument,
                   const Tensor &input) {
  Shaped value = at.create(argument.type, input.shape);
  for (auto [element, bits] : llvm::zip(value.buffer->elements, input.elements))
    element = Scalar::decode(bits, argument.type);
  if (!argument.isShaped)
    return {value[0]};
  if (isa<BaseMemRefType>(argument.value.getType()))
    value = copyToNewMemRef(at, argument.value.getType(), value);
  return {{}, std::move(value)};
}

void append(Output &output, const Scalar &element,
            ArrayRef<std::string> origins) {
  ElementType type = output.tensor.type;
  int64_t position = std::ssize(output.states);
  double bound = type.isFloat() ? errorBound(element, type) : 0;
  ElementState state = element.notJudgedIf(!std::isfinite(bound)).state;
  output.tensor.elements.push_back(element.encode(type));
  output.states.push_back(state);
  output.errorBounds.push_back(state == ElementState::Defined ? bound : 0);
  if (state != ElementState::Uninitialised || element.bits == 0)
    return;
  const std::string &origin = origins[element.bits];
  if (output.origins.empty() || output.origins.back().end != position ||
      output.origins.back().text != origin)
    output.origins.push_back({position, position, origin});
  ++output.origins.back().end;
}

Output makeOutput(const Execution &at, const Datum &value, Type type) {
  const Shaped &shaped = value.shaped;
  Output output = {
      {*ElementType::of(getElementTypeOrSelf(type)), shaped.sizes}};
  if (!shaped.buffer) {
    append(output, value.scalar, at.machine.origins);
    return output;
  }
  size_t count = std::min<size_t>(shaped.count(), kMaxElements);
  output.tensor.elements.reserve(count);
  output.states.reserve(count);
  output.errorBounds.reserve(count);
  at.forEachIndex(shaped.sizes, [&](const Shape &indices) {
    append(output, at.load(*shaped.buffer, shaped.positionOf(indices)),
           at.machine.origins);
  });
  return output;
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

} // namespace

llvm::Expected<Evaluation> evaluate(func::FuncOp function,
                                    ArrayRef<Tensor> inputs,
                                    const EvaluationOptions &options) {
  Timed timed(options.launcher ? Work::Device : Work::Interpreting);
  FunctionIndex index;
  llvm::Expected<std::vector<const Function *>> indexed =
      indexCall(index, function);
  if (!indexed)
    return indexed.takeError();
  Machine machine(options);
  Strand strand;
  const Function &entry = *indexed->back();
  Frame frame(Function(), strand);
  Execution at(machine, frame, entry.root);
  if (llvm::Error error = checkInputs(function, at.arguments(), inputs))
    return error;

  Data arguments;
  for (auto [argument, input] : llvm::zip(at.arguments(), inputs))
    arguments.push_back(makeArgument(at, argument, input));
  for (const Function *initializer : llvm::drop_end(*indexed))
    at.call(*initializer, {});
  Data results = at.call(entry, arguments);

  Evaluation evaluation;
  for (auto [result, type] : llvm::zip(results, function.getResultTypes()))
    evaluation.results.push_back(makeOutput(at, result, type));
  for (auto [argument, type] :
       llvm::zip(arguments, function.getArgumentTypes()))
    evaluation.arguments.push_back(
        isa<BaseMemRefType>(type)
            ? std::optional(makeOutput(at, argument, type))
            : std::nullopt);
  if (machine.failure)
    return llvm::make_error<VerdictError>(*machine.failure);
  evaluation.steps = machine.steps;
  evaluation.metSpecialFloat = machine.metSpecialFloat;
  return evaluation;
}

bool canInterpret(func::FuncOp function) {
  FunctionIndex index;
  return !llvm::errorToBool(indexCall(index, function).takeError());
}

} // namespace shapefuzz
