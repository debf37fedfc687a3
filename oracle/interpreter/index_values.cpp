#include "oracle/interpreter/index_values.h"

#include "core/program.h"
#include "core/verdict.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

llvm::Expected<Shape> computeIndices(ValueRange values,
                                     ArrayRef<int64_t> indices) {
  if (values.empty())
    return Shape();
  Location at = values.front().getLoc();
  OpBuilder builder(at.getContext());
  Program scratch = ModuleOp::create(at);
  builder.setInsertionPointToStart(scratch->getBody());
  auto function = func::FuncOp::create(
      builder, at, "indices", builder.getFunctionType({}, values.getTypes()));
  builder.setInsertionPointToStart(function.addEntryBlock());
  IRMapping copies;
  for (BlockArgument argument : values.front().getParentBlock()->getArguments())
    if (argument.getType().isIndex() && !indices.empty())
      copies.map(argument, arith::ConstantIndexOp::create(
                               builder, at, indices.consume_front())
                               .getResult());
  std::function<bool(Value)> copy = [&](Value value) {
    Operation *op = value.getDefiningOp();
    return copies.contains(value) ||
           (op && op->getNumRegions() == 0 &&
            llvm::none_of(op->getResultTypes(), llvm::IsaPred<MemRefType>) &&
            llvm::all_of(op->getOperands(), copy) &&
            builder.clone(*op, copies));
  };
  if (!llvm::all_of(values, copy))
    return makeError(Verdict::Unsupported,
                     "a size does not follow from constants");
  func::ReturnOp::create(builder, at,
                         llvm::map_to_vector(values, [&](Value value) {
                           return copies.lookup(value);
                         }));
  llvm::Expected<Evaluation> evaluation = evaluate(function, {});
  if (!evaluation)
    return evaluation.takeError();
  Shape numbers;
  for (const Output &result : evaluation->results) {
    if (result.states.front() != ElementState::Defined)
      return makeError(Verdict::UndefinedInput, "a size is poison");
    numbers.push_back(result.tensor.elements.front());
  }
  return numbers;
}

} // namespace shapefuzz
