#include "check/malformed_ops.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

template <typename Op>
static bool contradictsType(Operation *op) {
  auto expand = dyn_cast<Op>(op);
  return expand &&
         expand.getStaticOutputShape() != expand.getResultType().getShape();
}

template <typename Op>
static void mend(Op expand) {
  OpBuilder builder(expand);
  ArrayRef<int64_t> declared = expand.getResultType().getShape();
  auto given = expand.getOutputShape().begin();
  SmallVector<Value> dynamic;
  for (auto [size, stated] :
       llvm::zip(declared, expand.getStaticOutputShape())) {
    Value operand = ShapedType::isDynamic(stated) ? *given++ : Value();
    if (ShapedType::isDynamic(size))
      dynamic.push_back(operand ? operand
                                : arith::ConstantIndexOp::create(
                                      builder, expand.getLoc(), stated));
  }
  expand.getOutputShapeMutable().assign(dynamic);
  expand.setStaticOutputShape(declared);
}

bool isMalformed(Operation *op) {
  return contradictsType<tensor::ExpandShapeOp>(op) ||
         contradictsType<memref::ExpandShapeOp>(op);
}

bool hasMalformedOp(ModuleOp program) {
  return program
      .walk([](Operation *op) {
        return isMalformed(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}

void mendMalformedOps(ModuleOp program) {
  program.walk(mend<tensor::ExpandShapeOp>);
  program.walk(mend<memref::ExpandShapeOp>);
}

} // namespace shapefuzz
