#include "benchmarks/random_edit.h"

#include "generator/choices.h"
#include "mlir/IR/Dominance.h"
#include "process/child_process.h"

namespace shapefuzz {

using namespace mlir;

namespace {

// Each of these leaves `op` as it is if it offers no such edit.

TypedAttr nearby(Attribute number, Choices &choose) {
  if (auto integer = dyn_cast<IntegerAttr>(number))
    return IntegerAttr::get(integer.getType(), choose.chance(50)
                                                   ? integer.getValue() + 1
                                                   : integer.getValue() - 1);
  auto real = cast<FloatAttr>(number);
  double value = real.getValueAsDouble();
  return FloatAttr::get(real.getType(),
                        choose.pick({value + 1, value - 1, value * 2, 0.0}));
}

void editConstant(Operation *op, Choices &choose) {
  auto constant = dyn_cast<arith::ConstantOp>(op);
  if (!constant)
    return;
  auto dense = dyn_cast<DenseElementsAttr>(constant.getValue());
  if (!dense)
    return constant.setValueAttr(nearby(constant.getValue(), choose));
  auto elements = llvm::to_vector(dense.getValues<Attribute>());
  if (elements.empty())
    return;
  if (dense.isSplat())
    elements.resize(1);
  Attribute &element = elements[choose.below(std::ssize(elements))];
  element = nearby(element, choose);
  constant.setValueAttr(DenseElementsAttr::get(dense.getType(), elements));
}

void editOperand(Operation *op, Choices &choose) {
  if (op->getNumOperands() == 0)
    return;
  OpOperand &operand = op->getOpOperand(choose.below(op->getNumOperands()));
  DominanceInfo dominance;
  SmallVector<Value> others;
  auto offer = [&](Value value) {
    if (value.getType() == operand.get().getType() &&
        dominance.properlyDominates(value, op))
      others.push_back(value);
  };
  op->getParentOfType<FunctionOpInterface>().walk([&](Block *block) {
    llvm::for_each(block->getArguments(), offer);
    for (Operation &earlier : *block)
      llvm::for_each(earlier.getResults(), offer);
  });
  if (!others.empty())
    operand.set(choose.pick(others));
}

/// A loop's bound or step, or a slice's offset, moves by one.
void editBound(Operation *op, Choices &choose) {
  int64_t change = choose.pick({-1, 1});
  StringRef name = choose.pick<StringRef>(
      {"static_offsets", "staticLowerBound", "staticUpperBound"});
  if (auto list = op->getAttrOfType<DenseI64ArrayAttr>(name);
      list && !list.empty()) {
    SmallVector<int64_t> numbers(list.asArrayRef());
    int64_t &number = numbers[choose.below(std::ssize(numbers))];
    number += ShapedType::isDynamic(number) ? 0 : change;
    return op->setAttr(name, DenseI64ArrayAttr::get(op->getContext(), numbers));
  }
  if (auto loop = dyn_cast<affine::AffineForOp>(op);
      loop && loop.hasConstantUpperBound())
    return loop.setConstantUpperBound(loop.getConstantUpperBound() + change);
  if (!isa<LoopLikeOpInterface, OffsetSizeAndStrideOpInterface,
           vector::CreateMaskOp>(op) ||
      op->getNumOperands() == 0)
    return;
  OpOperand &operand = op->getOpOperand(choose.below(op->getNumOperands()));
  if (!operand.get().getType().isIndex())
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  operand.set(arith::AddIOp::create(
      builder, operand.get(), arith::ConstantIndexOp::create(builder, change)));
}

/// Two results or two dimensions change places, or a result moves by one.
AffineMap nearby(AffineMap map, Choices &choose) {
  SmallVector<AffineExpr> results(map.getResults());
  if (results.empty())
    return map;
  AffineExpr &result = results[choose.below(std::ssize(results))];
  if (map.getNumDims() > 1 && choose.chance(30)) {
    auto dims = llvm::to_vector(
        AffineMap::getMultiDimIdentityMap(map.getNumDims(), map.getContext())
            .getResults());
    std::swap(dims[choose.below(std::ssize(dims))], dims.back());
    return map.replaceDimsAndSymbols(dims, {}, map.getNumDims(),
                                     map.getNumSymbols());
  }
  if (choose.chance(50))
    std::swap(result, results.back());
  else
    result = result + choose.pick({-1, 1});
  return AffineMap::get(map.getNumDims(), map.getNumSymbols(), results,
                        map.getContext());
}

void editMap(Operation *op, Choices &choose) {
  op->removeAttr(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    if (auto map = dyn_cast<AffineMapAttr>(attribute.getValue()))
      return op->setAttr(attribute.getName(),
                         AffineMapAttr::get(nearby(map.getValue(), choose)));
    auto list = dyn_cast<ArrayAttr>(attribute.getValue());
    if (!list || list.empty() || !isa<AffineMapAttr>(list[0]))
      continue;
    SmallVector<Attribute> maps(list.getValue());
    Attribute &map = maps[choose.below(std::ssize(maps))];
    map =
        AffineMapAttr::get(nearby(cast<AffineMapAttr>(map).getValue(), choose));
    return op->setAttr(attribute.getName(),
                       ArrayAttr::get(op->getContext(), maps));
  }
}

/// An operand stands in for each result.
void dropOp(Operation *op, Choices &choose) {
  SmallVector<Value> standIns;
  for (Type type : op->getResultTypes()) {
    auto fitting =
        llvm::filter_to_vector(op->getOperands(), [&](Value operand) {
          return operand.getType() == type;
        });
    if (fitting.empty())
      return;
    standIns.push_back(choose.pick(fitting));
  }
  if (op->hasTrait<OpTrait::IsTerminator>())
    return;
  op->replaceAllUsesWith(standIns);
  op->erase();
}

} // namespace

llvm::StringRef toString(EditKind kind) {
  return std::array{"constant", "operand", "bound", "map",
                    "dropped op"}[llvm::to_underlying(kind)];
}

std::optional<std::string> editAtRandom(ModuleOp program, EditKind kind,
                                        uint64_t seed) {
  constexpr int kTries = 300;
  auto edit = std::array{editConstant, editOperand, editBound, editMap,
                         dropOp}[llvm::to_underlying(kind)];
  // MLIR's verifier and printer may die of an edit.
  ChildProcess child([&](Channel parent) {
    Choices choose = Choices::fromSeed(seed);
    std::string unedited = printProgram(program);
    for (int tried = 0; tried < kTries; ++tried) {
      Program copy = program.clone();
      SmallVector<Operation *> ops;
      for (func::FuncOp function : functionsOf(*copy))
        function.getBody().walk([&](Operation *op) { ops.push_back(op); });
      edit(choose.pick(ops), choose);
      if (llvm::errorToBool(verifyProgram(*copy)))
        continue;
      if (std::string text = printProgram(*copy);
          text != unedited &&
          llvm::expectedToOptional(parseProgram(text, *program.getContext()))) {
        parent.send(text);
        return;
      }
    }
  });
  return child.channel().receive();
}

} // namespace shapefuzz
