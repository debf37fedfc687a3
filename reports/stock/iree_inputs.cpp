#include "reports/stock/iree_inputs.h"

#include "core/tensor_text.h"
#include "reports/function_type.h"

namespace shapefuzz {

std::vector<std::string> ireeInputsOf(const Report &report) {
  // A program in a dialect that only IREE reads has no type here.
  mlir::FunctionType type =
      llvm::expectedToOptional(
          functionTypeIn(report.tested.program, report.tested.function))
          .value_or(nullptr);
  std::vector<std::string> values;
  for (auto [argument, input] : llvm::enumerate(*report.judgement.inputs)) {
    bool scalar = type && argument < type.getNumInputs() &&
                  !llvm::isa<mlir::ShapedType>(type.getInput(argument));
    values.push_back(scalar ? input.type.format(input.elements.front())
                            : formatTensor(input));
  }
  return values;
}

} // namespace shapefuzz
