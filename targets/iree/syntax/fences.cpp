#include "targets/iree/syntax/fences.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/PatternMatch.h"
#include "targets/iree/syntax/replacing.h"

namespace shapefuzz {

using namespace mlir;

namespace {

bool isHal(Type type, StringRef name) {
  auto opaque = dyn_cast<OpaqueType>(type);
  return opaque && opaque.getDialectNamespace() == "hal" &&
         opaque.getTypeData() == name;
}

bool isFence(Type type) { return isHal(type, "fence"); }

/// These end with the group of their fence, so no other group moves.
void dropFenceOperands(Operation *op) {
  llvm::BitVector fences;
  for (Type type : op->getOperandTypes())
    fences.push_back(isFence(type));
  op->eraseOperands(fences);
}

void simplify(Operation *op) {
  IRRewriter rewriter(op);
  if (isNamed(op, "hal.tensor.barrier"))
    rewriter.replaceOp(op, op->getOperands().drop_back());
  else if (isNamed(op, "hal.fence.await") || isNamed(op, "hal.fence.query"))
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        op, rewriter.getI32IntegerAttr(0));
  else if (isNamed(op, "hal.fence.signal") ||
           isNamed(op, "util.status.check_ok"))
    op->erase();
  else if (isNamed(op, "hal.tensor.import") || isa<func::CallOp>(op))
    dropFenceOperands(op);
}

} // namespace

void removeFences(ModuleOp program) {
  if (!program
           .walk([](Operation *op) {
             return WalkResult(
                 failure(llvm::any_of(op->getOperandTypes(), isFence)));
           })
           .wasInterrupted())
    return;
  program.walk(simplify);
  program.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() == 1 && op->use_empty() &&
        (isFence(op->getResultTypes().front()) ||
         isHal(op->getResultTypes().front(), "device")) &&
        !isa<func::CallOp>(op))
      op->erase();
  });
  for (auto function : program.getOps<func::FuncOp>()) {
    llvm::BitVector unused;
    for (BlockArgument argument : function.getArguments())
      unused.push_back(isFence(argument.getType()) && argument.use_empty());
    if (unused.any())
      (void)function.eraseArguments(unused);
  }
}

} // namespace shapefuzz
