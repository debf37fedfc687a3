#include "oracle/interpreter/instruction.h"

#include "core/verdict.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/effects.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/outside_ops.h"
#include "oracle/interpreter/wide_floats.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

bool isSupported(VectorType type) {
  return !type.isScalable() &&
         countElements(type.getShape()).value_or(kMaxElements + 1) <=
             kMaxElements;
}

/// The type of the scalars in `type`, if it is one that can be interpreted.
std::optional<ElementType> scalarTypeOf(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  // IREE's encodings choose a layout or a memory space, and change no element.
  auto encoding = tensor ? tensor.getEncoding() : nullptr;
  auto foreign = dyn_cast_if_present<OpaqueAttr>(encoding);
  if (encoding && !isa<gpu::AddressSpaceAttr>(encoding) &&
      !(foreign && foreign.getDialectNamespace() == "iree_encoding"))
    return std::nullopt;
  if (memref && isa<VectorType>(memref.getElementType()))
    type = memref.getElementType();
  if (auto vector = dyn_cast<VectorType>(type); vector && !isSupported(vector))
    return std::nullopt;
  return ElementType::of(getElementTypeOrSelf(type));
}

/// Nothing if it is not strided.
std::optional<MemRefLayout> layoutOf(MemRefType type) {
  MemRefLayout layout;
  if (auto vector = dyn_cast<VectorType>(type.getElementType()))
    layout.vectorRank = vector.getRank();
  if (!type.getLayout().isIdentity()) {
    if (failed(type.getStridesAndOffset(layout.strides, layout.offset)))
      return std::nullopt;
    return layout;
  }
  // MLIR would build and simplify an affine expression for these.
  ArrayRef<int64_t> sizes = type.getShape();
  layout.strides = rowMajorStrides(sizes);
  for (size_t dim = 0; dim < sizes.size(); ++dim)
    if (ShapedType::isDynamic(sizes[dim]))
      std::fill_n(layout.strides.begin(), dim, ShapedType::kDynamic);
  return layout;
}

bool isLastUse(OpOperand &use) {
  Value value = use.get();
  if (!isa<TensorType, VectorType>(value.getType()))
    return false;
  // The threads of a kernel take turns with one set of arguments.
  if (isa<BlockArgument>(value) &&
      isa<gpu::GPUFuncOp>(value.getParentBlock()->getParentOp()))
    return false;
  for (Operation *op = use.getOwner();; op = op->getParentOp()) {
    Block *block = op->getBlock();
    for (OpOperand &other : value.getUses()) {
      Operation *user = block->findAncestorOpInBlock(*other.getOwner());
      if (&other != &use && user &&
          (user == use.getOwner() || other.getOwner() == op ||
           op->isBeforeInBlock(user)))
        return false;
    }
    if (!block->getParent()->hasOneBlock())
      return false;
    if (block == value.getParentBlock())
      return true;
    // These run a region at most once.
    if (!isa<scf::IfOp, vector::MaskOp>(block->getParentOp()))
      return false;
  }
}

/// Lets each shaped value of the block go after its last use. A value that a
/// terminator or another block uses stays until it is set again.
void markDeaths(InstructionBlock &indexed) {
  Block &block = *indexed.block;
  auto mark = [&](const Slot &slot, Operation *last) {
    if (!slot.isShaped)
      return;
    for (Operation *user : slot.value.getUsers()) {
      user = block.findAncestorOpInBlock(*user);
      if (!user)
        return;
      if (last->isBeforeInBlock(user))
        last = user;
    }
    if (last != &block.back())
      std::partition_point(indexed.instructions.begin(),
                           indexed.instructions.end(),
                           [&](const Instruction &instruction) {
                             return instruction.op->isBeforeInBlock(last);
                           })
          ->dying.push_back(slot.number);
  };
  // A kernel and a dispatch get their arguments once for all their threads.
  if (isa<func::FuncOp, scf::ForOp, scf::WhileOp>(block.getParentOp()))
    for (const Slot &argument : indexed.arguments)
      mark(argument, &block.front());
  for (const Instruction &instruction : indexed.instructions)
    for (const Slot &result : instruction.results)
      mark(result, instruction.op);
}

/// Null for a launch of compiled code, and for any other op.
Operation *calleeOf(Operation *op) {
  if (auto call = dyn_cast<func::CallOp>(op))
    return SymbolTable::lookupSymbolIn(
        op->getParentWithTrait<OpTrait::SymbolTable>(), call.getCalleeAttr());
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
    return SymbolTable::lookupNearestSymbolFrom(op, launch.getKernel());
  return nullptr;
}

/// Null unless it is a call of a function that has no body.
func::FuncOp declarationCalledBy(Operation *op) {
  auto callee = isa<func::CallOp>(op)
                    ? dyn_cast_if_present<func::FuncOp>(calleeOf(op))
                    : nullptr;
  return callee && callee.isExternal() ? callee : nullptr;
}

void inheritWaits(Instruction &outer, const Instruction &inner) {
  if (isa<gpu::LaunchOp, gpu::LaunchFuncOp>(inner.op))
    return;
  outer.waitsForSubgroup |= inner.waitsForSubgroup;
  outer.waitsForWorkgroup |= inner.waitsForWorkgroup;
}

class Indexer {
public:
  Indexer(FunctionIndex &index, Function &function)
      : index(index), function(function) {}

  llvm::Error addRegions(Instruction &instruction) {
    for (Region &region : instruction.op->getRegions()) {
      InstructionRegion &blocks = instruction.regions.emplace_back();
      for (Block &block : region)
        if (llvm::Error error =
                addBlock(block, blocks.emplace_back(), instruction))
          return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::Error addBlock(Block &block, InstructionBlock &indexed,
                       Instruction &parent) {
    indexed.block = &block;
    if (llvm::Error error =
            addSlots(block.getArguments(), parent, indexed.arguments))
      return error;
    indexed.instructions.reserve(block.getOperations().size());
    for (Operation &op : block) {
      Instruction &instruction = indexed.instructions.emplace_back();
      if (llvm::Error error = addOp(&op, instruction))
        return error;
      inheritWaits(parent, instruction);
      parent.hasEffect |= instruction.hasEffect;
    }
    markDeaths(indexed);
    return llvm::Error::success();
  }

  llvm::Error addOp(Operation *op, Instruction &instruction) {
    instruction.op = op;
    instruction.order = opCount++;
    instruction.semantics = semanticsOf(op);
    if (!instruction.semantics)
      return makeError(Verdict::Unsupported,
                       "the interpreter does not know " + describeOp(op));
    if (llvm::Error error = llvm::joinErrors(
            addSlots(op->getResults(), instruction, instruction.results),
            addCallee(instruction)))
      return error;
    if (llvm::Error error =
            addSlots(op->getOperands(), instruction, instruction.operands))
      return error;
    for (auto [slot, use] :
         llvm::zip(instruction.operands, op->getOpOperands()))
      slot.isLastUse = isLastUse(use);
    if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(op))
      if (arith::FastMathFlagsAttr flags = flagged.getFastMathFlagsAttr())
        instruction.fastMath = flags.getValue();
    instruction.waitsForSubgroup |= llvm::is_contained(
        {Scope::Lockstep, Scope::Subgroup}, instruction.semantics->scope);
    instruction.waitsForWorkgroup |=
        instruction.semantics->scope == Scope::Workgroup;
    instruction.hasEffect = ownEffectOf(op) != Effect::None;
    if (index.widensFloats && dependsOnFloatWidth(instruction))
      return makeError(Verdict::Unsupported,
                       describeOp(op) + " depends on the width of a float");
    instruction.run = chooseHandler(instruction, index.widensFloats);
    return addRegions(instruction);
  }

  const OpSemantics *semanticsOf(Operation *op) {
    const OpSemantics *semantics = OpTable::get().find(op);
    if (func::FuncOp declaration = declarationCalledBy(op))
      semantics = findPrintFunction(declaration);
    else if (!semantics && !isUnknownToAll(op))
      return nullptr;
    if (semantics)
      return semantics;
    index.unknowns.insert(outsideNameOf(op));
    return &kArbitrary;
  }

  llvm::Error addCallee(Instruction &instruction) {
    if (declarationCalledBy(instruction.op))
      return llvm::Error::success();
    Operation *callee = calleeOf(instruction.op);
    if (!callee && isa<func::CallOp>(instruction.op))
      return makeError(Verdict::Unsupported,
                       describeOp(instruction.op) + " has no callee");
    if (!callee)
      return llvm::Error::success();
    if (llvm::Error error = index.add(callee).moveInto(instruction.callee))
      return error;
    inheritWaits(instruction, instruction.callee->root);
    return llvm::Error::success();
  }

  /// All of a slot that its type decides; nothing for an unknown type.
  std::optional<Slot> slotOfType(Type type) {
    std::optional<ElementType> element = scalarTypeOf(type);
    if (!element)
      return std::nullopt;
    auto shaped = dyn_cast<ShapedType>(type);
    Slot slot = {.isShaped = shaped != nullptr,
                 .type = index.widensFloats ? widen(*element) : *element,
                 .declared = *element};
    if (shaped && shaped.hasRank())
      slot.staticSizes = shaped.getShape();
    if (auto memref = dyn_cast<MemRefType>(type)) {
      std::optional<MemRefLayout> layout = layoutOf(memref);
      if (!layout)
        return std::nullopt;
      slot.layout = &function.layouts.emplace_front(std::move(*layout));
    }
    return slot;
  }

  llvm::Error addSlots(ValueRange values, const Instruction &user,
                       SmallVectorImpl<Slot> &slots) {
    slots.reserve(values.size());
    for (Value value : values) {
      auto [entry, isNewType] = slotsByType.try_emplace(value.getType());
      std::optional<Slot> &known = entry->second;
      if (isNewType)
        known = slotOfType(value.getType());
      if (!known || (known->layout && known->layout->vectorRank &&
                     !(user.semantics && user.semantics->takesVectorElements)))
        return makeError(
            Verdict::Unsupported,
            llvm::formatv("the interpreter does not know the type {0} in {1}",
                          value.getType(), describeOp(user.op)));
      Slot &slot = slots.emplace_back(*known);
      uint32_t &count =
          slot.isShaped ? function.shapedCount : function.scalarCount;
      auto [number, isNew] = numbers.try_emplace(value, count);
      count += isNew;
      slot.value = value;
      slot.number = number->second;
    }
    return llvm::Error::success();
  }

  FunctionIndex &index;
  Function &function;
  llvm::SmallDenseMap<Value, uint32_t, 256> numbers;
  llvm::SmallDenseMap<Type, std::optional<Slot>, 32> slotsByType;
  uint32_t opCount = 0;
};

} // namespace

llvm::Expected<const Function *> FunctionIndex::add(Operation *function) {
  auto [entry, isNew] = functions.try_emplace(function);
  if (!isNew)
    return entry->second.get();
  entry->second = std::make_unique<Function>();
  Function &indexed = *entry->second;
  indexed.root.op = function;
  if (function->getNumRegions() != 1 || function->getRegion(0).empty())
    return makeError(Verdict::Unsupported,
                     "@" + SymbolTable::getSymbolName(function).getValue() +
                         " has no body to interpret");
  if (llvm::Error error = Indexer(*this, indexed).addRegions(indexed.root))
    return error;
  return &indexed;
}

std::string describeOp(Operation *op) {
  std::string text = op->getName().getStringRef().str();
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    text += llvm::formatv(" at {0}:{1}:{2}", place.getFilename().getValue(),
                          place.getLine(), place.getColumn());
  return text;
}

} // namespace shapefuzz::interpreter
