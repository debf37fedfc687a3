// Drops needless unit dims from the middle of collapse_shape(expand_shape(x)).

#include "passes/pass.h"
#include "passes/rules.h"

namespace shapefuzz {

using namespace mlir;

std::optional<int64_t> rules::unitDimToKeep(ArrayRef<int64_t> group) {
  return group.front();
}

namespace {

llvm::BitVector droppableDims(tensor::ExpandShapeOp expand,
                              tensor::CollapseShapeOp collapse) {
  ArrayRef<int64_t> middle = expand.getResultType().getShape();
  llvm::BitVector dropped(middle.size());
  for (auto [dim, size] : llvm::enumerate(middle))
    dropped[dim] = size == 1;
  auto isEmptied = [&](ArrayRef<int64_t> group) {
    return llvm::all_of(group, [&](int64_t dim) { return dropped.test(dim); });
  };
  for (const ReassociationIndices &group : collapse.getReassociationIndices())
    if (isEmptied(group))
      dropped.reset(group.front());
  for (const ReassociationIndices &group : expand.getReassociationIndices())
    if (isEmptied(group))
      if (auto kept = rulesOf(expand.getContext()).unitDimToKeep(group))
        dropped.reset(*kept);
  return dropped;
}

SmallVector<ReassociationIndices>
renumber(ArrayRef<ReassociationIndices> groups,
         const llvm::BitVector &dropped) {
  SmallVector<ReassociationIndices> renumbered;
  int64_t next = 0;
  for (const ReassociationIndices &group : groups) {
    ReassociationIndices kept;
    for (int64_t dim : group)
      if (!dropped.test(dim))
        kept.push_back(next++);
    if (!kept.empty())
      renumbered.push_back(kept);
  }
  return renumbered;
}

void dropUnitDims(RewriterBase &rewriter, tensor::ExpandShapeOp expand,
                  tensor::CollapseShapeOp collapse) {
  llvm::BitVector dropped = droppableDims(expand, collapse);
  if (dropped.none())
    return;
  SmallVector<int64_t> shape;
  SmallVector<OpFoldResult> sizes;
  for (auto [dim, size] : llvm::enumerate(expand.getMixedOutputShape())) {
    if (dropped.test(dim))
      continue;
    shape.push_back(expand.getResultType().getDimSize(dim));
    sizes.push_back(size);
  }
  RankedTensorType middleType = expand.getResultType().clone(shape);

  rewriter.setInsertionPoint(collapse);
  Value value = expand.getSrc();
  if (value.getType() != middleType)
    value = tensor::ExpandShapeOp::create(
        rewriter, expand.getLoc(), middleType, value,
        renumber(expand.getReassociationIndices(), dropped), sizes);
  if (middleType != collapse.getResultType())
    value = tensor::CollapseShapeOp::create(
        rewriter, collapse.getLoc(), collapse.getResultType(), value,
        renumber(collapse.getReassociationIndices(), dropped));
  rewriter.replaceOp(collapse, value);
  if (expand->use_empty())
    rewriter.eraseOp(expand);
}

struct FoldReshapeUnitDims : NamedPass<FoldReshapeUnitDims> {
  static constexpr StringLiteral kName = "sf-fold-reshape-unit-dims";
  static constexpr StringLiteral kSummary =
      "Drop unit dims between an expand_shape and its collapse_shape";

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (auto collapse : collect<tensor::CollapseShapeOp>())
      if (auto expand =
              collapse.getSrc().getDefiningOp<tensor::ExpandShapeOp>())
        dropUnitDims(rewriter, expand, collapse);
  }
};

} // namespace

void registerUnitDimsPass() { PassRegistration<FoldReshapeUnitDims>(); }

} // namespace shapefuzz
