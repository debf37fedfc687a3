#include "reduce/op_edits.h"
#include "reduce/reductions.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Gives the body of a loop the values of its first iteration.
void enterFirstIteration(Draft &draft, LoopLikeOpInterface loop) {
  for (auto [carried, init] :
       llvm::zip(loop.getRegionIterArgs(), loop.getInits()))
    if (carried.getType() == init.getType())
      carried.replaceAllUsesWith(init);
  std::optional<SmallVector<Value>> counters = loop.getLoopInductionVars();
  std::optional<SmallVector<OpFoldResult>> starts = loop.getLoopLowerBounds();
  if (!counters || !starts)
    return;
  for (auto [counter, start] : llvm::zip(*counters, *starts))
    counter.replaceAllUsesWith(
        isa<Value>(start)
            ? cast<Value>(start)
            : draft.constant(IntegerAttr::get(counter.getType(),
                                              *getConstantIntValue(start)),
                             loop));
}

/// What `op` gives when `body` runs once.
SmallVector<Value> resultsOfOneRun(Operation *op, Block &body) {
  auto forall = dyn_cast<scf::ForallOp>(op);
  if (!forall)
    return isTerminator(&body.back())
               ? llvm::to_vector_of<Value>(body.back().getOperands())
               : SmallVector<Value>();
  SmallVector<Value> results(forall.getOutputs());
  OpBuilder builder(&body.back());
  for (auto insert : forall.getTerminator()
                         .getBody()
                         ->getOps<tensor::ParallelInsertSliceOp>()) {
    Value &result = results[forall
                                .getTiedOpResult(forall.getTiedOpOperand(
                                    cast<BlockArgument>(insert.getDest())))
                                .getResultNumber()];
    result = tensor::InsertSliceOp::create(
        builder, insert.getLoc(), insert.getSource(), result,
        insert.getMixedOffsets(), insert.getMixedSizes(),
        insert.getMixedStrides());
  }
  return results;
}

void inlineBody(Draft &draft, Operation *op, Block &body) {
  Operation *function = functionAround(op);
  SmallVector<Value> yielded = resultsOfOneRun(op, body);
  bool takesTheirPlace = TypeRange(yielded) == op->getResultTypes();
  if (takesTheirPlace) {
    op->replaceAllUsesWith(yielded);
  } else if (op->getParentOp() == function && returnOf(function)) {
    // The body of a linalg.generic, say: its scalars become the results.
    for (unsigned number = returnOf(function)->getNumOperands(); number-- > 0;)
      if (returnOf(function)->getOperand(number).getDefiningOp() == op)
        eraseReturnedValue(function, number);
    for (Value value : yielded)
      addReturnedValue(function, value);
  }
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    enterFirstIteration(draft, loop);
  if (isTerminator(&body.back()))
    body.back().erase();
  for (ValueRange values :
       {ValueRange(body.getArguments()), ValueRange(op->getResults())})
    for (Value value : values)
      if (!value.use_empty())
        value.replaceAllUsesWith(draft.addArgument(function, value.getType()));
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         body.getOperations());
  op->erase();
}

/// The counted loops in `op`, inner ones first.
SmallVector<Operation *> loopsIn(Operation *op) {
  SmallVector<Operation *> loops;
  op->walk([&](LoopLikeOpInterface loop) {
    if (loop.getLoopInductionVars())
      loops.push_back(loop);
  });
  return loops;
}

void dropCarriedValue(LoopLikeOpInterface loop, unsigned number) {
  OpOperand &init = loop.getInitsMutable()[number];
  BlockArgument carried = loop.getRegionIterArgs()[number];
  loop->getResult(number).replaceAllUsesWith(init.get());
  if (auto forall = dyn_cast<scf::ForallOp>(*loop))
    for (Operation *insert : forall.getCombiningOps(carried))
      insert->erase();
  else
    carried.getOwner()->getTerminator()->eraseOperand(number);
  carried.replaceAllUsesWith(init.get());
  carried.getOwner()->eraseArgument(carried.getArgNumber());
  eraseOperand(loop, init.getOperandNumber());
  eraseResult(loop, number);
}

/// Erases the counter of one loop of a nest that is a single op.
void dropCounter(Draft &draft, LoopLikeOpInterface loop, unsigned number) {
  auto counter = cast<BlockArgument>((*loop.getLoopInductionVars())[number]);
  counter.replaceAllUsesWith(
      draft.constant(Builder(loop).getIndexAttr(0), loop));
  counter.getOwner()->eraseArgument(number);
}

} // namespace

void inlineCalls(Draft &draft, Sites &sites) {
  for (auto call : draft.ops<func::CallOp>()) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    if (!callee || callee.isExternal() || !returnOf(callee) ||
        callee->isAncestor(call) || !sites.take())
      continue;
    IRMapping copies;
    copies.map(callee.getArguments(), call.getOperands());
    OpBuilder builder(call);
    for (Operation &op : callee.front().without_terminator())
      builder.clone(op, copies);
    for (auto [result, returned] :
         llvm::zip(call.getResults(), returnOf(callee)->getOperands()))
      result.replaceAllUsesWith(copies.lookup(returned));
    call.erase();
  }
  // The copy is only smaller once the callee has gone.
  for (auto function : draft.ops<func::FuncOp>())
    if (sites.count() > 0 && function != draft.tested() &&
        function.symbolKnownUseEmpty(draft.module()))
      function.erase();
}

void inlineRegions(Draft &draft, Sites &sites) {
  for (Operation *op : draft.ops()) {
    bool onlyYields = isa<linalg::LinalgOp>(op) && !isa<linalg::GenericOp>(op);
    if (onlyYields || isTerminator(op) || !functionAround(op))
      continue;
    // Loops that never run can only go together: see BlindSpots.
    if (SmallVector<Operation *> nest = loopsIn(op);
        nest.size() > 1 && nest.back() == op && sites.take()) {
      for (Operation *loop : nest)
        inlineBody(draft, loop, loop->getRegion(0).front());
      return;
    }
    for (Region &region : op->getRegions())
      if (region.hasOneBlock() && !region.front().empty() && sites.take())
        return inlineBody(draft, op, region.front());
    // A fault may need a large counter, which the first iteration lacks.
    if (auto loop = dyn_cast<scf::ForOp>(op);
        loop && !loop.getInductionVar().use_empty() && sites.take()) {
      loop.getInductionVar().replaceAllUsesWith(loop.getUpperBound());
      return inlineBody(draft, op, *loop.getBody());
    }
  }
}

void dropYieldedValues(Draft &draft, Sites &sites) {
  for (Operation *op : draft.ops())
    for (OpResult result : op->getResults()) {
      unsigned number = result.getResultNumber();
      if (isa<scf::ForOp, scf::ForallOp, affine::AffineForOp>(op) &&
          sites.take())
        return dropCarriedValue(cast<LoopLikeOpInterface>(op), number);
      if (isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp,
              affine::AffineIfOp>(op) &&
          result.use_empty() && sites.take()) {
        for (Region &region : op->getRegions())
          region.back().getTerminator()->eraseOperand(number);
        eraseResult(op, number);
        return;
      }
    }
}

void dropGenericOperands(Draft &draft, Sites &sites) {
  for (auto generic : draft.ops<linalg::GenericOp>())
    for (OpOperand &operand : generic->getOpOperands()) {
      unsigned number = operand.getOperandNumber();
      int64_t output = number - generic.getNumDpsInputs();
      bool hasResult = output >= 0 && generic->getNumResults() > 0;
      if (output >= 0 &&
          (generic.getNumDpsInits() == 1 ||
           (hasResult && !generic->getResult(output).use_empty())))
        continue;
      if (!sites.take())
        continue;
      Block *body = generic.getBody();
      if (output >= 0)
        body->getTerminator()->eraseOperand(output);
      Value element = body->getArgument(number);
      const auto *other =
          llvm::find_if(body->getArguments(), [&](Value argument) {
            return argument != element &&
                   argument.getType() == element.getType();
          });
      element.replaceAllUsesWith(
          other != body->args_end()
              ? Value(*other)
              : draft.constant(Builder(generic).getOneAttr(element.getType()),
                               generic));
      body->eraseArgument(number);
      eraseListEntry(generic, "indexing_maps", number);
      eraseOperand(generic, number);
      if (hasResult)
        eraseResult(generic, output);
      return;
    }
}

void dropLoopDimensions(Draft &draft, Sites &sites) {
  for (auto forall : draft.ops<scf::ForallOp>())
    for (unsigned loop = 0; forall.getRank() > 1 && loop < forall.getRank();
         ++loop) {
      if (forall.getNumDynamicControlOperands() > 0 || !sites.take())
        continue;
      dropCounter(draft, forall, loop);
      for (StringRef list :
           {"staticLowerBound", "staticUpperBound", "staticStep", "mapping"})
        eraseListEntry(forall, list, loop);
      return;
    }
  for (auto parallel : draft.ops<scf::ParallelOp>())
    for (unsigned loop = 0, loops = parallel.getNumLoops();
         loops > 1 && loop < loops; ++loop) {
      if (!sites.take())
        continue;
      dropCounter(draft, parallel, loop);
      for (unsigned list : {2, 1, 0})
        eraseOperand(parallel, list * loops + loop);
      return;
    }
}

} // namespace shapefuzz
