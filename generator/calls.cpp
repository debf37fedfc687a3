#include "generator/calls.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Matchers.h"

namespace shapefuzz {

using namespace mlir;

/// Transform scripts take structured ops and loops from the entry function, and
/// deallocation holds that a function returns only buffers of its own.
static bool canMove(Operation &op) {
  return !op.hasTrait<OpTrait::IsTerminator>() &&
         llvm::none_of(op.getResultTypes(), llvm::IsaPred<MemRefType>) &&
         op.getNumRegions() == 0 &&
         !isa<linalg::LinalgDialect>(op.getDialect());
}

void outlineCall(GeneratedProgram &program, Choices &choose) {
  Block &entry = program.function.front();
  SmallVector<Operation *> starts;
  for (Operation &op : entry)
    if (canMove(op) && op.getNumOperands() > 0)
      starts.push_back(&op);
  if (starts.empty())
    return;
  llvm::SetVector<Operation *> moved;
  Operation *next = choose.pick(starts);
  for (int64_t count = choose.between(1, 6); count > 0 && canMove(*next);
       --count)
    moved.insert(std::exchange(next, next->getNextNode()));

  ImplicitLocOpBuilder b(next->getLoc(), program.function);
  auto callee = func::FuncOp::create(b, "callee", b.getFunctionType({}, {}));
  callee.setPrivate();
  Block *body = callee.addEntryBlock();
  auto copyShape = [&](Value from, Value to) {
    if (Shape shape = program.dynamicShapes.lookup(from); !shape.empty())
      program.dynamicShapes[to] = shape;
    return to;
  };
  SmallVector<Value> arguments, results;
  llvm::SetVector<Operation *> copied;
  for (Operation *op : moved) {
    op->moveBefore(body, body->end());
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      if (moved.contains(value.getDefiningOp()))
        continue;
      b.setInsertionPoint(op);
      if (matchPattern(value, m_Constant()) && choose.chance(70)) {
        operand.set(b.clone(*value.getDefiningOp())->getResult(0));
        copied.insert(value.getDefiningOp());
        continue;
      }
      arguments.push_back(value);
      operand.set(
          copyShape(value, body->addArgument(value.getType(), b.getLoc())));
    }
  }
  auto isOutside = [&](OpOperand &use) {
    return !callee->isAncestor(use.getOwner());
  };
  for (Operation *op : moved)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUses(), isOutside))
        results.push_back(result);
  b.setInsertionPointToEnd(body);
  func::ReturnOp::create(b, results);
  callee.setType(b.getFunctionType(body->getArgumentTypes(),
                                   ValueRange(results).getTypes()));
  b.setInsertionPoint(next);
  for (auto [result, returned] : llvm::zip(
           results, func::CallOp::create(b, callee, arguments).getResults()))
    result.replaceUsesWithIf(copyShape(result, returned), isOutside);
  for (Operation *constant : copied)
    if (constant->use_empty())
      constant->erase();
}

} // namespace shapefuzz
