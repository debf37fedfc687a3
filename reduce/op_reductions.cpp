#include "reduce/op_edits.h"
#include "reduce/reductions.h"
#include "llvm/ADT/SetVector.h"

namespace shapefuzz {

using namespace mlir;

namespace {

using Trace = DenseMap<Value, Tensor>;

/// An op that computes, or has an effect, inside some other op.
bool isPlainOp(Operation *op) {
  return !isTerminator(op) && !op->hasAttr("sym_name") && !isa<ModuleOp>(op) &&
         !isInTransformDialect(op);
}

bool isOnlyReturned(Value value) {
  return llvm::all_of(value.getUsers(), [](Operation *user) {
    return isFunction(user->getParentOp()) &&
           user == returnOf(user->getParentOp());
  });
}

/// Nothing is lost when the result of such an op goes unseen.
bool onlyProvides(Operation *op) {
  return op->getNumOperands() == 0
             ? op->getNumRegions() == 0 && !isa<memref::AllocOp>(op)
             : isa<tensor::EmptyOp, tensor::DimOp, memref::DimOp>(op);
}

SmallVector<Value> usedResults(const Draft &draft) {
  SmallVector<Value> results;
  for (Operation *op : draft.ops())
    if (isPlainOp(op))
      llvm::append_range(
          results, llvm::make_filter_range(op->getResults(), [](Value result) {
            return !result.use_empty();
          }));
  return results;
}

void replaceWithArgument(Draft &draft, Value value, const Trace &trace) {
  auto known = trace.find(value);
  value.replaceAllUsesWith(
      draft.addArgument(functionAround(value.getDefiningOp()), value.getType(),
                        known == trace.end() ? nullptr : &known->second));
}

void stopReturning(Operation *function, Value value) {
  for (unsigned number = returnOf(function)->getNumOperands(); number-- > 0;)
    if (returnOf(function)->getOperand(number) == value)
      eraseReturnedValue(function, number);
}

/// The results of ops directly in `function` that `op` or its body uses.
void collectFeeds(Operation *op, Operation *function,
                  llvm::SetVector<Value> &feeds) {
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && source->getParentOp() == function && !onlyProvides(source))
        feeds.insert(operand);
  });
}

/// Values of the same type that could take the place of `result`, the nearest
/// first.
SmallVector<Value> earlierValues(Value result) {
  constexpr size_t kMost = 3;
  SmallVector<Value> found;
  auto consider = [&](ValueRange values) {
    for (Value value : values)
      if (value.getType() == result.getType() && found.size() < kMost)
        found.push_back(value);
  };
  for (Operation *op = result.getDefiningOp();
       op->getBlock() && !isFunction(op); op = op->getParentOp()) {
    consider(op->getBlock()->getArguments());
    for (Operation *earlier = op->getPrevNode();
         earlier && found.size() < kMost; earlier = earlier->getPrevNode())
      consider(earlier->getResults());
  }
  return found;
}

} // namespace

void dropSymbols(Draft &draft, Sites &sites) {
  // Without a function to run, nothing tells the tested one from the others.
  Operation *needed = draft.inputs ? draft.tested() : nullptr;
  auto chosen = sites.take(draft.ops(), [&](Operation *op) {
    return op != needed && op->use_empty() &&
           (op->hasAttr("sym_name") || isa<ModuleOp>(op));
  });
  for (Operation *op : llvm::reverse(chosen))
    op->erase();
}

void dropResults(Draft &draft, Sites &sites) {
  for (Operation *function : draft.ops()) {
    if (!isFunction(function) || !returnOf(function))
      continue;
    unsigned kept = 0;
    for (unsigned left = returnOf(function)->getNumOperands(); left > 0; --left)
      if (sites.take())
        eraseReturnedValue(function, kept);
      else
        ++kept;
  }
}

void cutOps(Draft &draft, Sites &sites) {
  auto chosen = sites.take(draft.ops(), [](Operation *op) {
    return isPlainOp(op) && !onlyProvides(op) &&
           isFunction(op->getParentOp()) && returnOf(op->getParentOp());
  });
  if (chosen.empty())
    return;
  Trace trace = draft.trace();
  llvm::SetVector<Value> feeds;
  for (Operation *op : llvm::reverse(chosen)) {
    Operation *function = op->getParentOp();
    collectFeeds(op, function, feeds);
    for (Value result : op->getResults()) {
      feeds.remove(result);
      stopReturning(function, result);
      if (!result.use_empty())
        replaceWithArgument(draft, result, trace);
    }
    op->erase();
  }
  // What is written to a buffer is only seen through the buffer.
  for (Value feed : llvm::reverse(feeds))
    if (feed.use_empty() || (isa<MemRefType>(feed.getType()) &&
                             llvm::none_of(feed.getUsers(), isTerminator)))
      addReturnedValue(feed.getDefiningOp()->getParentOp(), feed);
}

void eraseOps(Draft &draft, Sites &sites) {
  auto chosen = sites.take(draft.ops(), [](Operation *op) {
    return isPlainOp(op) && op->use_empty();
  });
  for (Operation *op : llvm::reverse(chosen))
    op->erase();
}

void bypassOps(Draft &draft, Sites &sites) {
  SmallVector<std::pair<Value, OpOperand *>> chosen;
  for (Value result : usedResults(draft))
    for (OpOperand &operand : result.getDefiningOp()->getOpOperands())
      if (operand.get().getType() == result.getType() && sites.take())
        chosen.emplace_back(result, &operand);
  for (auto [result, operand] : chosen)
    result.replaceAllUsesWith(operand->get());
}

void valuesToArguments(Draft &draft, Sites &sites) {
  auto chosen = sites.take(usedResults(draft), [](Value result) {
    return functionAround(result.getDefiningOp()) && !isOnlyReturned(result);
  });
  Trace trace = chosen.empty() ? Trace() : draft.trace();
  for (Value result : chosen)
    replaceWithArgument(draft, result, trace);
}

void valuesToConstants(Draft &draft, Sites &sites) {
  auto chosen = sites.take(usedResults(draft), [](Value result) {
    Operation *op = result.getDefiningOp();
    return result.getType().isSignlessIntOrIndex() &&
           op->getNumOperands() > 0 && op->isRegistered() &&
           !isOnlyReturned(result);
  });
  Trace trace = chosen.empty() ? Trace() : draft.trace();
  for (Value result : chosen) {
    auto known = trace.find(result);
    auto number = static_cast<int64_t>(
        known == trace.end() ? 0 : known->second.elements.front());
    result.replaceAllUsesWith(draft.constant(
        IntegerAttr::get(result.getType(), number), result.getDefiningOp()));
  }
}

void reuseValues(Draft &draft, Sites &sites) {
  for (Value result : usedResults(draft))
    if (!isOnlyReturned(result))
      for (Value earlier : earlierValues(result))
        if (sites.take())
          result.replaceAllUsesWith(earlier);
}

void dropArguments(Draft &draft, Sites &sites) {
  for (Operation *function : draft.ops())
    if (isFunction(function))
      for (BlockArgument argument :
           sites.take(function->getRegion(0).getArguments(),
                      [](Value value) { return value.use_empty(); }))
        draft.eraseArgument(argument);
}

void dropOperands(Draft &draft, Sites &sites) {
  for (Operation *op : draft.ops()) {
    bool mayHaveOptional = !op->isRegistered() ||
                           op->hasTrait<OpTrait::AttrSizedOperandSegments>();
    auto concat = dyn_cast<tensor::ConcatOp>(op);
    if (!isPlainOp(op) || isa<linalg::LinalgOp>(op) ||
        !(mayHaveOptional || (concat && op->getNumOperands() > 1)))
      continue;
    for (unsigned number = op->getNumOperands(); number-- > 0;) {
      // An index stands for an entry of a list, which would be left without it.
      if ((op->isRegistered() && op->getOperand(number).getType().isIndex()) ||
          !sites.take())
        continue;
      eraseOperand(op, number);
      if (concat)
        concat.getResult().setType(tensor::ConcatOp::inferResultType(
            static_cast<int64_t>(concat.getDim()), op->getOperandTypes()));
    }
  }
}

} // namespace shapefuzz
