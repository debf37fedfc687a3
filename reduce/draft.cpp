#include "reduce/draft.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/interpreter.h"
#include "reduce/op_edits.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The location of what was unused before the edits. A bug may need it, so it
/// only goes when a reduction picks it.
Location spared(MLIRContext *context) {
  return NameLoc::get(StringAttr::get(context, "spared"));
}

bool isUnused(Operation *op) {
  return op->use_empty() &&
         (op->isRegistered() ? isOpTriviallyDead(op) : op->getNumResults() > 0);
}

bool hasHiddenBody(Operation *op) {
  return isa<linalg::LinalgOp>(op) &&
         !isa<linalg::GenericOp, linalg::MapOp, linalg::ReduceOp>(op);
}

/// `input` as a value of `type`, or a sample where that cannot be. Nothing for
/// a type that takes no input.
std::optional<Tensor> fit(const Tensor &input, Type type) {
  std::optional<ElementType> element =
      ElementType::of(getElementTypeOrSelf(type));
  auto shaped = dyn_cast<ShapedType>(type);
  Shape shape;
  if (shaped)
    shape = shaped.hasRank() ? Shape(shaped.getShape()) : input.shape;
  bool usable = !input.elements.empty() && input.shape.size() == shape.size();
  for (auto [axis, extent] : llvm::enumerate(shape))
    if (ShapedType::isDynamic(extent))
      extent = input.shape.size() == shape.size() ? input.shape[axis] : 2;
  std::optional<int64_t> count = countElements(shape);
  if (!element || !count)
    return std::nullopt;
  if (!usable) {
    Tensor sample{*element, shape};
    for (int64_t position = 0; position < *count; ++position)
      sample.elements.push_back(
          type.isIndex() ? 0 : sampleElement(*element, position));
    return sample;
  }
  Tensor fitted = resize(input, shape);
  if (std::exchange(fitted.type, *element) != *element)
    for (uint64_t &bits : fitted.elements) {
      double number = input.type.toDouble(bits);
      bits = element->isFloat()
                 ? element->fromDouble(number)
                 : element->fromInteger(
                       std::abs(number) < 1e18 ? std::llround(number) : 0);
    }
  return fitted;
}

} // namespace

uint64_t sampleElement(ElementType type, size_t position) {
  return type.fromInteger(static_cast<int64_t>(position % 61) + 1);
}

Tensor resize(const Tensor &tensor, ArrayRef<int64_t> shape) {
  if (ArrayRef(tensor.shape) == shape)
    return tensor;
  Tensor resized{
      .type = tensor.type, .shape = Shape(shape), .alias = tensor.alias};
  resized.elements.resize(countElements(shape).value_or(0));
  if (tensor.elements.empty())
    return resized;
  for (auto [position, element] : llvm::enumerate(resized.elements)) {
    int64_t source = 0;
    for (auto [at, extent] :
         llvm::zip(coordinatesOf(static_cast<int64_t>(position), shape),
                   tensor.shape))
      source = source * extent + at % extent;
    element = tensor.elements[source];
  }
  return resized;
}

Draft::Draft(Program parsed, const Case &base)
    : function(base.function), schedule(base.schedule),
      program(std::move(parsed)) {
  if (Operation *entry = tested();
      entry && !base.runs.empty() &&
      base.runs.front().size() == entry->getRegion(0).getNumArguments())
    inputs = base.runs.front();
  spareUnused();
}

Operation *Draft::tested() const {
  for (Operation &op : *module().getBody())
    if (auto name = op.getAttrOfType<StringAttr>("sym_name");
        name && name == function && isFunction(&op))
      return &op;
  return lookupFunction(module(), function);
}

SmallVector<Operation *> Draft::ops() const {
  SmallVector<Operation *> all;
  module().getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    all.push_back(op);
    return hasHiddenBody(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return all;
}

DenseMap<Value, Tensor> Draft::trace() const {
  DenseMap<Value, Tensor> values;
  if (!inputs)
    return values;
  for (auto [argument, input] :
       llvm::zip(tested()->getRegion(0).getArguments(), *inputs))
    values[argument] = input;
  auto entry = dyn_cast<func::FuncOp>(tested());
  if (!entry || !returnOf(entry))
    return values;

  IRMapping copies;
  OwningOpRef<Operation *> copy = module()->clone(copies);
  auto probe = cast<func::FuncOp>(copies.lookup(entry.getOperation()));
  SmallVector<Value> traced;
  for (Operation &op : entry.getOps())
    for (Value result : op.getResults())
      if (ElementType::of(getElementTypeOrSelf(result)))
        traced.push_back(result);
  returnOf(probe)->setOperands(llvm::map_to_vector(
      traced, [&](Value value) { return copies.lookup(value); }));
  updateSignature(probe);
  std::optional<Evaluation> evaluation =
      llvm::expectedToOptional(evaluate(probe, *inputs));
  if (!evaluation)
    return values;
  for (auto [value, output] : llvm::zip(traced, evaluation->results)) {
    // Equal elements would hide a wrong index.
    for (auto [position, state] : llvm::enumerate(output.states))
      if (state > ElementState::NotJudged)
        output.tensor.elements[position] =
            sampleElement(output.tensor.type, position);
    values[value] = std::move(output.tensor);
  }
  return values;
}

Tensor *Draft::inputOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return inputs && argument &&
                 argument.getOwner() == &tested()->getRegion(0).front()
             ? &(*inputs)[argument.getArgNumber()]
             : nullptr;
}

Value Draft::addArgument(Operation *owner, Type type, const Tensor *value) {
  if (inputs && owner == tested()) {
    inputs->push_back(value ? *value : Tensor{});
    inputsAreGuessed |= !value;
  }
  return addFunctionArgument(owner, type);
}

void Draft::eraseArgument(BlockArgument argument) {
  if (inputOf(argument))
    inputs->erase(inputs->begin() + argument.getArgNumber());
  eraseFunctionArgument(argument.getOwner()->getParentOp(),
                        argument.getArgNumber());
}

Value Draft::constant(TypedAttr value, Operation *user) {
  Operation *owner = functionAround(user);
  Block *block = owner ? &owner->getRegion(0).front() : user->getBlock();
  for (auto known : block->getOps<arith::ConstantOp>())
    if (known.getValue() == value) {
      if (known != &block->front())
        known->moveBefore(&block->front());
      return known;
    }
  auto builder = OpBuilder::atBlockBegin(block);
  return arith::ConstantOp::create(builder, builder.getUnknownLoc(), value);
}

void Draft::replaceText(StringRef text) {
  if (!llvm::errorToBool(
          parseProgram(text, *program->getContext()).moveInto(program)))
    spareUnused();
}

void Draft::spareUnused() {
  Location mark = spared(program->getContext());
  for (Operation *op : ops()) {
    if (isUnused(op))
      op->setLoc(mark);
    if (isFunction(op))
      for (BlockArgument argument : op->getRegion(0).getArguments())
        if (argument.use_empty())
          argument.setLoc(mark);
  }
}

void Draft::eraseUnused() {
  Location mark = spared(program->getContext());
  SmallVector<Operation *> all = ops();
  for (Operation *op : llvm::reverse(all)) {
    if (op->getLoc() != mark && isUnused(op)) {
      op->erase();
    } else if (op == tested()) {
      for (BlockArgument argument :
           llvm::to_vector(llvm::reverse(op->getRegion(0).getArguments())))
        if (argument.use_empty() && argument.getLoc() != mark)
          eraseArgument(argument);
    }
  }
}

void Draft::fitInputs() {
  Operation *entry = tested();
  if (!inputs)
    return inputs.reset();
  for (auto [input, type] :
       llvm::zip(*inputs, entry->getRegion(0).getArgumentTypes())) {
    std::optional<Tensor> fitted = fit(input, type);
    if (!fitted)
      return inputs.reset();
    input = std::move(*fitted);
  }
}

void Draft::tidy() {
  if (!tested())
    inputs.reset();
  eraseUnused();
  for (Operation *op : ops())
    if (isFunction(op))
      updateSignature(op);
  fitInputs();
}

} // namespace shapefuzz
