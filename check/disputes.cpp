#include "check/disputes.h"

#include "check/malformed_ops.h"
#include "check/reduction_order.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/effects.h"

namespace shapefuzz {

using namespace mlir;

namespace {

using TermTest = function_ref<bool(AffineBinaryOpExpr)>;

bool anyTerm(AffineMap map, TermTest matches) {
  bool found = false;
  map.walkExprs([&](AffineExpr term) {
    if (auto binary = dyn_cast<AffineBinaryOpExpr>(term))
      found |= matches(binary);
  });
  return found;
}

bool anyTerm(linalg::LinalgOp op, TermTest matches) {
  return llvm::any_of(op.getIndexingMapsArray(),
                      [&](AffineMap map) { return anyTerm(map, matches); });
}

bool isDividing(AffineBinaryOpExpr term) {
  return term.getKind() != AffineExprKind::Add &&
         term.getKind() != AffineExprKind::Mul;
}

bool dividesAnIndex(linalg::LinalgOp op) { return anyTerm(op, isDividing); }

bool reversesAnIndex(linalg::LinalgOp op) {
  return anyTerm(op, [](AffineBinaryOpExpr term) {
    auto factor = dyn_cast<AffineConstantExpr>(term.getRHS());
    return term.getKind() == AffineExprKind::Mul && factor &&
           factor.getValue() < 0;
  });
}

bool sharesAnOutputElement(linalg::LinalgOp op) {
  SmallVector<unsigned> parallel;
  op.getParallelDims(parallel);
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  return llvm::any_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
    return llvm::any_of(parallel, [&](unsigned loop) {
      return extents[loop] != 1 &&
             !op.getMatchingIndexingMap(&init).isFunctionOfDim(loop);
    });
  });
}

struct OpenForm {
  bool (*matches)(linalg::LinalgOp);
  const char *reason;
};

constexpr OpenForm kOpenForms[] = {
    {dividesAnIndex,
     "an indexing map has floordiv, ceildiv or mod: the verifier accepts it, "
     "but Linalg does not say that its transforms must"},
    {reversesAnIndex,
     "an indexing map has a negative coefficient: the verifier accepts it, but "
     "Linalg does not say that its transforms must"},
    {sharesAnOutputElement,
     "iterations of a parallel loop write the same output element: the "
     "verifier accepts it, but Linalg gives them no order"},
    {mayDependOnOrder,
     "a reduction's combiner is not known to be associative and commutative: "
     "the verifier accepts it, but Linalg gives its iterations no order"},
};

constexpr const char *kMixedSizes =
    "the output_shape of an expand_shape and its type disagree on which sizes "
    "are static: the verifier of MLIR 22 accepts it, but later ones do not, so "
    "the pass that made it may be the one to mend";

constexpr const char *kBadDivisor =
    "an affine map divides by a constant that is not positive: the verifier "
    "accepts it, but the Affine dialect does not allow it, so the pass that "
    "made it may be the one to mend";

constexpr const char *kNoReducedDim =
    "a multi_reduction has no dimension to reduce: its documentation combines "
    "the accumulator, but its folder and later releases give the source";

bool dividesByNonPositive(Operation *op) {
  bool found = false;
  op->getAttrDictionary().walk([&](AffineMapAttr map) {
    found |= anyTerm(map.getValue(), [](AffineBinaryOpExpr term) {
      auto divisor = dyn_cast<AffineConstantExpr>(term.getRHS());
      return isDividing(term) && divisor && divisor.getValue() <= 0;
    });
  });
  return found;
}

SmallVector<ArrayRef<int64_t>> shapesOf(linalg::LinalgOp op) {
  return llvm::map_to_vector(op->getOpOperands(), [&](OpOperand &operand) {
    return op.getShape(&operand);
  });
}

/// The types of a dynamic op do not show that it was tiled. Its operands have
/// then been sliced once more.
SmallVector<unsigned> slicingsOf(linalg::LinalgOp op) {
  SmallVector<unsigned> slicings;
  for (Value operand : op->getOperands())
    if (auto type = dyn_cast<ShapedType>(operand.getType());
        type && !type.hasStaticShape()) {
      unsigned &count = slicings.emplace_back(0);
      for (; isa_and_present<tensor::ExtractSliceOp, memref::SubViewOp>(
               operand.getDefiningOp());
           operand = operand.getDefiningOp()->getOperand(0))
        ++count;
    }
  return slicings;
}

SmallVector<linalg::LinalgOp> opsOf(const OpenForm &form, ModuleOp program) {
  SmallVector<linalg::LinalgOp> ops;
  program.walk([&](linalg::LinalgOp op) {
    if (form.matches(op))
      ops.push_back(op);
  });
  return ops;
}

bool hasTwinIn(ModuleOp program, linalg::LinalgOp op) {
  return program
      .walk([&](linalg::LinalgOp other) {
        bool same = other.getIndexingMaps() == op.getIndexingMaps() &&
                    shapesOf(other) == shapesOf(op) &&
                    slicingsOf(other) == slicingsOf(op);
        return same ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

bool allHaveTwinsIn(ModuleOp program, ArrayRef<linalg::LinalgOp> ops) {
  return llvm::all_of(
      ops, [&](linalg::LinalgOp op) { return hasTwinIn(program, op); });
}

} // namespace

std::optional<std::string> findDispute(ModuleOp before, ModuleOp after) {
  for (const OpenForm &form : kOpenForms) {
    SmallVector<linalg::LinalgOp> given = opsOf(form, before);
    // Fusion leaves the op as it is, and rewrites a copy. A form that the pass
    // itself brought in excuses nothing.
    if (!given.empty() && !(allHaveTwinsIn(after, given) &&
                            allHaveTwinsIn(before, opsOf(form, after))))
      return form.reason;
  }
  return std::nullopt;
}

std::optional<std::string> findDisputeBehind(func::FuncOp function,
                                             std::optional<unsigned> result) {
  SetVector<Operation *> behind;
  auto addSourceOf = [&](Value value) {
    if (Operation *source = value.getDefiningOp())
      behind.insert(source);
  };
  // Values alone do not say what a call or a store contributes.
  Operation &last = function.front().back();
  if (result && isa<func::ReturnOp>(last) &&
      llvm::all_of(function.front(),
                   [](Operation &op) { return effectOf(&op) == Effect::None; }))
    addSourceOf(last.getOperand(*result));
  else
    behind.insert(function->getParentOp());
  std::optional<std::string> reason;
  for (size_t next = 0; next < behind.size() && !reason; ++next)
    behind[next]->walk([&](Operation *op) {
      llvm::for_each(op->getOperands(), addSourceOf);
      if (auto structured = dyn_cast<linalg::LinalgOp>(op))
        for (const OpenForm &form : kOpenForms)
          if (!reason && form.matches(structured))
            reason = form.reason;
    });
  return reason;
}

std::optional<std::string> findDoubtfulInput(ModuleOp before) {
  std::multiset<StringRef> reasons = openFormsIn(before);
  for (const char *reason : {kMixedSizes, kBadDivisor, kNoReducedDim})
    if (reasons.contains(reason))
      return reason;
  return std::nullopt;
}

std::multiset<StringRef> openFormsIn(ModuleOp program) {
  std::multiset<StringRef> reasons;
  program.walk([&](Operation *op) {
    if (isMalformed(op))
      reasons.insert(kMixedSizes);
    if (dividesByNonPositive(op))
      reasons.insert(kBadDivisor);
    if (auto reduction = dyn_cast<vector::MultiDimReductionOp>(op);
        reduction && reduction.getReductionDims().empty())
      reasons.insert(kNoReducedDim);
  });
  program.walk([&](linalg::LinalgOp op) {
    for (const OpenForm &form : kOpenForms)
      if (form.matches(op))
        reasons.insert(form.reason);
  });
  return reasons;
}

} // namespace shapefuzz
