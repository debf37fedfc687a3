#include "reduce/size.h"

#include "reduce/op_edits.h"
#include "reduce/text_tokens.h"

namespace shapefuzz {

using namespace mlir;

namespace {

void addValues(Size &size, ValueRange values) {
  size.values += values.size();
  for (Type type : values.getTypes())
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank()) {
      size.axes += shaped.getRank();
      size.dynamicExtents += shaped.getNumDynamicDims();
    }
}

void addDisorder(Size &size, AffineMap map) {
  unsigned last = 0;
  for (AffineExpr result : map.getResults())
    if (auto dim = dyn_cast<AffineDimExpr>(result))
      size.disorder +=
          dim.getPosition() < std::exchange(last, dim.getPosition());
}

void addOp(Size &size, Operation *op) {
  if (isInTransformDialect(op)) {
    size.transforms += !onlyFindsOps(op);
    return;
  }
  size.ops += op->getName().getStringRef() != ModuleOp::getOperationName();
  size.values += op->getNumOperands();
  addValues(size, op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      addValues(size, block.getArguments());
  op->getAttrDictionary().walk(
      [&](AffineMapAttr map) { addDisorder(size, map.getValue()); });
}

void addText(Size &size, StringRef text) {
  for (StringRef token : tokensOf(text)) {
    ++size.tokens;
    size.oddTypes += !plainerType(token).empty();
    if (double number = 0;
        llvm::isDigit(token.front()) && llvm::to_float(token, number))
      size.numbers += number;
  }
}

void addInput(Size &size, const Tensor &input) {
  size.inputElements += input.elements.size();
  std::optional<double> last;
  for (uint64_t bits : input.elements) {
    double value = input.type.toDouble(bits);
    size.inputSurprises += last && value != *last && value != *last + 1;
    size.inputMagnitude += std::isfinite(value)
                               ? std::abs(value)
                               : std::numeric_limits<float>::max();
    last = value;
  }
}

} // namespace

Size sizeOf(const Case &tested, ModuleOp program) {
  Size size{.steps = tested.schedule.steps.size()};
  if (const auto &configuration = tested.schedule.configuration)
    size.steps +=
        configuration->flags.size() + (configuration->depth == Depth::Module) +
        (configuration->lowering ? 1 + configuration->lowering->knobs.size()
                                 : 0);
  bool hasFunction = false;
  program.walk([&](Operation *op) {
    addOp(size, op);
    hasFunction |= isFunction(op);
  });
  size.ops -= hasFunction;
  addText(size, tested.program);
  for (const Step &step : tested.schedule.steps) {
    size.ownPasses += isOwnPass(step.pass);
    addText(size, step.options);
  }
  for (const Inputs &inputs : tested.runs)
    for (const Tensor &input : inputs)
      addInput(size, input);
  return size;
}

} // namespace shapefuzz
