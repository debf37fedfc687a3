#include "reduce/blind_spots.h"

#include "check/disputes.h"
#include "check/extents.h"
#include "mlir/IR/Matchers.h"
#include "oracle/interpreter/interpreter.h"
#include "reduce/op_edits.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// A constant, or the input of an argument of `function`.
std::optional<int64_t> numberOf(OpFoldResult number, func::FuncOp function,
                                const Case &tested) {
  auto argument = dyn_cast_or_null<BlockArgument>(dyn_cast<Value>(number));
  if (!argument || argument.getOwner()->getParentOp() != function ||
      !argument.getOwner()->isEntryBlock() || tested.runs.empty())
    return getConstantIntValue(number);
  return tested.runs.front()[argument.getArgNumber()].elements.front();
}

/// A group must have an axis, and only unit extents make up a value of rank 0.
template <typename Op>
bool regroupsBadly(Op reshape, ShapedType expanded) {
  SmallVector<ReassociationIndices> groups = reshape.getReassociationIndices();
  return groups.empty() ? !expanded.hasStaticShape()
                        : llvm::is_contained(groups, ReassociationIndices());
}

bool isIllFormed(Operation *op, function_ref<bool(OpFoldResult)> isZero) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([](auto expand) {
        return regroupsBadly(expand, expand.getResultType()) ||
               failed(verifyCompatibleShape(expand.getStaticOutputShape(),
                                            expand.getResultType().getShape()));
      })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>(
          [](auto collapse) {
            return regroupsBadly(collapse, collapse.getSrcType());
          })
      .Case([&](OffsetSizeAndStrideOpInterface slice) {
        return llvm::any_of(slice.getMixedStrides(), isZero);
      })
      .Case([&](LoopLikeOpInterface loop) {
        auto steps = loop.getLoopSteps();
        return steps && llvm::any_of(*steps, isZero);
      })
      .Default(false);
}

size_t hashOf(Operation *op) {
  llvm::hash_code hash =
      llvm::hash_combine(op->getName(), op->hashProperties(),
                         llvm::hash_combine_range(op->getResultTypes()));
  for (Value operand : op->getOperands()) {
    Attribute constant;
    matchPattern(operand, m_Constant(&constant));
    hash = llvm::hash_combine(hash, operand.getType(), constant);
  }
  return hash;
}

void addUncheckedSizes(Operation *op, BlindSpots &spots) {
  if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<IndexType>))
    return;
  for (Type type : op->getResultTypes())
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      spots.uncheckedSizes.insert(llvm::hash_combine(
          op->getName(), llvm::hash_combine_range(llvm::map_to_vector(
                             shaped.getShape(), ShapedType::isDynamic))));
}

bool mayBeSkipped(Block *block) {
  return !block->isEntryBlock() ||
         isa<LoopLikeOpInterface, RegionBranchOpInterface>(
             block->getParentOp());
}

bool mayBeEmpty(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  return isa<RankedTensorType, MemRefType>(value.getType()) &&
         (!type.hasStaticShape() || type.getNumElements() == 0);
}

/// Runs a copy of `function` that raises a flag in each of `blocks`, and then
/// one for each of `values` when that has an element. Empty if the run fails.
std::vector<uint64_t> probe(func::FuncOp function, Inputs inputs,
                            ArrayRef<Block *> blocks, ArrayRef<Value> values) {
  IRMapping copies;
  OwningOpRef<Operation *> module = function->getParentOp()->clone(copies);
  auto copy = cast<func::FuncOp>(copies.lookup(function.getOperation()));
  ImplicitLocOpBuilder builder(copy.getLoc(), copy.getContext());
  int64_t count = std::ssize(blocks) + std::ssize(values);
  Value flags =
      addFunctionArgument(copy, MemRefType::get(count, builder.getI1Type()));
  inputs.push_back({*ElementType::of(builder.getI1Type()), {count}});
  inputs.back().elements.resize(count);

  int64_t next = 0;
  auto raise = [&] {
    Value position = arith::ConstantIndexOp::create(builder, next++);
    memref::StoreOp::create(
        builder, arith::ConstantOp::create(builder, builder.getBoolAttr(true)),
        flags, position);
  };
  for (Block *block : blocks) {
    builder.setInsertionPointToStart(copies.lookup(block));
    raise();
  }
  for (Value value : values) {
    builder.setInsertionPointAfterValue(copies.lookup(value));
    for (int64_t axis :
         llvm::seq(cast<ShapedType>(value.getType()).getRank())) {
      Value extent = createExtent(builder, copies.lookup(value), axis);
      Value isFilled =
          arith::CmpIOp::create(builder, arith::CmpIPredicate::ne, extent,
                                arith::ConstantIndexOp::create(builder, 0));
      builder.setInsertionPointToStart(
          scf::IfOp::create(builder, isFilled).thenBlock());
    }
    raise();
  }
  std::optional<Evaluation> evaluation =
      llvm::expectedToOptional(evaluate(copy, inputs));
  return evaluation ? evaluation->arguments.back()->tensor.elements
                    : std::vector<uint64_t>();
}

void addWhatNeverRuns(func::FuncOp function, const Inputs &inputs,
                      BlindSpots &spots) {
  SmallVector<Block *> blocks;
  SmallVector<Value> values =
      llvm::filter_to_vector(ValueRange(function.getArguments()), mayBeEmpty);
  function.walk([&](Block *block) {
    if (mayBeSkipped(block))
      blocks.push_back(block);
    if (!isa<vector::MaskOp>(block->getParentOp()))
      for (Operation &op : *block)
        llvm::copy_if(op.getResults(), std::back_inserter(values), mayBeEmpty);
  });
  if (blocks.empty() && values.empty())
    return;
  std::vector<uint64_t> flags = probe(function, inputs, blocks, values);
  if (flags.empty())
    return;
  spots.idleBlocks = llvm::count(ArrayRef(flags).take_front(blocks.size()), 0);
  DenseSet<Operation *> idle;
  for (auto [block, ran] : llvm::zip(blocks, flags))
    if (!ran)
      block->walk([&](Operation *op) {
        if (!isTerminator(op) && idle.insert(op).second)
          spots.idleOps.insert(hashOf(op));
      });
  for (auto [value, filled] :
       llvm::zip(values, llvm::drop_begin(flags, blocks.size())))
    spots.emptyValues += !filled && !idle.contains(value.getDefiningOp());
}

} // namespace

bool BlindSpots::includes(const BlindSpots &other) const {
  return std::ranges::includes(openForms, other.openForms) &&
         idleBlocks >= other.idleBlocks &&
         std::ranges::includes(idleOps, other.idleOps) &&
         std::ranges::includes(uncheckedSizes, other.uncheckedSizes) &&
         emptyValues >= other.emptyValues && illFormedOps >= other.illFormedOps;
}

BlindSpots blindSpotsOf(const Case &tested, ModuleOp program) {
  BlindSpots spots{.openForms = openFormsIn(program)};
  auto function = lookupFunction(program, tested.function);
  program.walk([&](Operation *op) {
    spots.illFormedOps += isIllFormed(op, [&](OpFoldResult number) {
      return numberOf(number, function, tested) == 0;
    });
  });
  if (!function || function.isExternal())
    return spots;
  if (isTooLargeToRun(function))
    function.walk([&](Operation *op) { addUncheckedSizes(op, spots); });
  // A caller would not pass the flags.
  if (!tested.runs.empty() && function.symbolKnownUseEmpty(program))
    addWhatNeverRuns(function, tested.runs.front(), spots);
  return spots;
}

} // namespace shapefuzz
