#include "check/blind_run.h"

#include "mlir/IR/TypeUtilities.h"

namespace shapefuzz {

using namespace mlir;

static std::optional<Inputs> makeUpInputs(func::FuncOp function,
                                          bool integersDiffer) {
  Inputs inputs;
  for (Type type : function.getArgumentTypes()) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    std::optional<ElementType> element =
        ElementType::of(getElementTypeOrSelf(type));
    if (!element || (tensor && !countElements(tensor.getShape())))
      return std::nullopt;
    int64_t most = element->isFloat() ? 7 : 0;
    Tensor &input = inputs.emplace_back(
        makeUpTensor(*element, tensor ? tensor.getShape() : ArrayRef<int64_t>(),
                     -most, most, inputs.size()));
    if (integersDiffer && !element->isFloat())
      for (auto [position, bits] : llvm::enumerate(input.elements))
        bits = element->fromInteger(static_cast<int64_t>(position));
  }
  return inputs;
}

std::optional<Judgement> runBlind(const Executable &code,
                                  func::FuncOp function) {
  std::optional<Judgement> fault;
  for (bool integersDiffer : {false, true}) {
    std::optional<Inputs> inputs = makeUpInputs(function, integersDiffer);
    if (!inputs)
      return std::nullopt;
    auto results = code.call(function, *inputs, {});
    Judgement seen = results ? Judgement() : judgementOf(results.takeError());
    if (!llvm::is_contained({Verdict::Race, Verdict::MemoryFault},
                            seen.verdict) ||
        (fault && fault->verdict != seen.verdict))
      return std::nullopt;
    seen.inputs = std::move(inputs);
    seen.emulatorOnly = code.runsOn == RunsOn::Emulator;
    fault = std::move(seen);
  }
  Blame &blame = fault->blame.emplace(Stage::Codegen);
  for (const Dispatch &dispatch : code.dispatches)
    if (StringRef(fault->message).contains(dispatch.name))
      blame.codegen = {dispatch.name, dispatch.pipeline};
  return fault;
}

} // namespace shapefuzz
