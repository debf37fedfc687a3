#include "oracle/prover/encoding/op_rules.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/effects.h"
#include "oracle/prover/encoding/vocabulary.h"

using namespace mlir;

namespace shapefuzz::encoding {

const OpRules &OpRules::get() {
  static const OpRules all = [] {
    OpRules rules;
    for (auto *add : {addAffineOps, addControlFlowOps, addGpuOps,
                      addIreeKernelOps, addIreeOps, addLinalgOps, addMemRefOps,
                      addScalarOps, addTensorOps, addVectorOps})
      add(rules);
    return rules;
  }();
  return all;
}

const OpRules::Rule *OpRules::find(Operation *op) const {
  if (auto found = rules.find(op->getName().getStringRef());
      found != rules.end())
    return &found->second;
  if (isa<linalg::LinalgOp>(op))
    return &structured;
  if (isa_and_present<arith::ArithDialect, math::MathDialect>(
          op->getDialect()) &&
      op->getNumResults() == 1 && op->getNumOperands() > 0 &&
      op->hasTrait<OpTrait::Elementwise>() && !isDivision(op))
    return &uninterpreted;
  return nullptr;
}

bool isEncoded(Operation *op, const Policy &policy) {
  auto isKnown = [](Type type) { return encodedElementOf(type).has_value(); };
  const OpRules::Rule *rule = OpRules::get().find(op);
  // A masked op means something else, which its `vector.mask` knows.
  return rule && !isa_and_present<vector::MaskOp>(op->getParentOp()) &&
         llvm::all_of(op->getOperandTypes(), isKnown) &&
         llvm::all_of(op->getResultTypes(), isKnown) &&
         (!rule->applies || rule->applies(op, policy));
}

bool isEncoded(Block &block, const Policy &policy) {
  return llvm::all_of(block.without_terminator(),
                      [&](Operation &op) { return isEncoded(&op, policy); });
}

bool isScalarBody(Block &block, Policy policy) {
  policy.followsMemory = false;
  auto checkResults = [](Operation *op) {
    return llvm::any_of(op->getResultTypes(), llvm::IsaPred<ShapedType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return isEncoded(block, policy) && !block.walk(checkResults).wasInterrupted();
}

} // namespace shapefuzz::encoding
