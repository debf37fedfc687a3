// Moves the reshapes around the tile of an scf.forall onto its destination.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/pass.h"
#include "passes/rules.h"

#include <numeric>

namespace shapefuzz {

using namespace mlir;

void rules::forwardTile(RewriterBase &rewriter, tensor::ExtractSliceOp slice,
                        Value expandedTile) {
  for (Operation *expand : llvm::to_vector(slice->getUsers()))
    rewriter.replaceOp(expand, expandedTile);
  rewriter.eraseOp(slice);
}

namespace {

/// A number that divides `index`; 0 when the index is 0.
int64_t knownDivisor(OpFoldResult index) {
  if (std::optional<int64_t> constant = getConstantIntValue(index))
    return std::abs(*constant);
  auto value = cast<Value>(index);
  if (scf::ForallOp loop = scf::getForallOpThreadIndexOwner(value)) {
    unsigned dim = cast<BlockArgument>(value).getArgNumber();
    return std::gcd(knownDivisor(loop.getMixedLowerBound()[dim]),
                    knownDivisor(loop.getMixedStep()[dim]));
  }
  if (auto product = value.getDefiningOp<arith::MulIOp>())
    return knownDivisor(product.getLhs()) * knownDivisor(product.getRhs());
  auto apply = value.getDefiningOp<affine::AffineApplyOp>();
  if (!apply)
    return 1;
  SmallVector<AffineExpr> multiples;
  for (auto [position, operand] : llvm::enumerate(apply.getMapOperands()))
    multiples.push_back(getAffineDimExpr(position, apply.getContext()) *
                        knownDivisor(operand));
  AffineMap map = apply.getAffineMap();
  return map.getResult(0)
      .replaceDimsAndSymbols(ArrayRef(multiples).take_front(map.getNumDims()),
                             ArrayRef(multiples).drop_front(map.getNumDims()))
      .getLargestKnownDivisor();
}

/// The product of a group's tile sizes after the first.
int64_t innerSize(RankedTensorType tile, ArrayRef<int64_t> group) {
  return llvm::product_of(
      tile.getShape().slice(group.front() + 1, group.size() - 1));
}

/// Nothing unless the tile is a box in the expanded destination.
std::optional<RankedTensorType>
expandedDestinationType(tensor::ParallelInsertSliceOp insert,
                        tensor::CollapseShapeOp collapse) {
  RankedTensorType tile = collapse.getSrcType();
  RankedTensorType destination = insert.getDestType();
  if (!tile.hasStaticShape() || tile.getNumElements() == 0 ||
      !insert.hasUnitStride() || destination.getRank() == 0 ||
      collapse.getResultType().getRank() != destination.getRank() ||
      tile.getRank() == destination.getRank())
    return std::nullopt;
  SmallVector<int64_t> shape(tile.getShape());
  for (auto [group, size, offset] :
       llvm::zip(collapse.getReassociationIndices(), destination.getShape(),
                 insert.getMixedOffsets())) {
    int64_t inner = innerSize(tile, group);
    if (inner != 1 && (ShapedType::isDynamic(size) || size % inner != 0 ||
                       knownDivisor(offset) % inner != 0))
      return std::nullopt;
    shape[group.front()] = size / inner;
  }
  return destination.clone(shape);
}

/// Whether `user` reads the tile that `insert` writes, only to undo `collapse`.
bool expandsSameTile(Operation *user, tensor::ParallelInsertSliceOp insert,
                     tensor::CollapseShapeOp collapse) {
  auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
  if (!slice || !mlir::detail::sameOffsetsSizesAndStrides(
                    slice, insert, isEqualConstantIntOrValue))
    return false;
  return llvm::all_of(slice->getUsers(), [&](Operation *sliceUser) {
    auto expand = dyn_cast<tensor::ExpandShapeOp>(sliceUser);
    return expand && expand.getResultType() == collapse.getSrcType() &&
           expand.getReassociation() == collapse.getReassociation();
  });
}

void expandSharedOutput(RewriterBase &rewriter, scf::ForallOp loop,
                        BlockArgument output, RankedTensorType type,
                        ArrayRef<ReassociationIndices> groups) {
  OpOperand *init = loop.getTiedOpOperand(output);
  OpResult result = loop.getTiedOpResult(init);
  Type oldType = result.getType();
  rewriter.setInsertionPoint(loop);
  Value expanded = tensor::ExpandShapeOp::create(rewriter, loop.getLoc(), type,
                                                 init->get(), groups);
  rewriter.modifyOpInPlace(loop, [&] {
    init->set(expanded);
    output.setType(type);
    result.setType(type);
  });
  rewriter.setInsertionPointAfter(loop);
  auto collapsed = tensor::CollapseShapeOp::create(rewriter, loop.getLoc(),
                                                   oldType, result, groups);
  rewriter.replaceAllUsesExcept(result, collapsed, collapsed);
}

struct ExpandDestination : OpRewritePattern<tensor::ParallelInsertSliceOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(tensor::ParallelInsertSliceOp insert,
                                PatternRewriter &rewriter) const override {
    auto collapse = insert.getSource().getDefiningOp<tensor::CollapseShapeOp>();
    auto output = dyn_cast<BlockArgument>(insert.getDest());
    auto loop = insert->getParentOfType<scf::ForallOp>();
    if (!collapse || !output || !loop || output.getOwner() != loop.getBody())
      return failure();
    auto readers = llvm::filter_to_vector(
        output.getUsers(), [&](Operation *user) { return user != insert; });
    std::optional<RankedTensorType> type =
        expandedDestinationType(insert, collapse);
    if (!type || !llvm::all_of(readers, [&](Operation *reader) {
          return expandsSameTile(reader, insert, collapse);
        }))
      return failure();

    RankedTensorType tile = collapse.getSrcType();
    auto groups = collapse.getReassociationIndices();
    auto offsetsBefore = [&](Operation *op) {
      rewriter.setInsertionPoint(op);
      SmallVector<OpFoldResult> offsets(tile.getRank(),
                                        rewriter.getIndexAttr(0));
      for (auto [group, offset] : llvm::zip(groups, insert.getMixedOffsets()))
        offsets[group.front()] = affine::makeComposedFoldedAffineApply(
            rewriter, op->getLoc(),
            rewriter.getAffineDimExpr(0).floorDiv(innerSize(tile, group)),
            {offset});
      return offsets;
    };
    auto sizes = getAsIndexOpFoldResult(getContext(), tile.getShape());
    SmallVector<OpFoldResult> strides(tile.getRank(), rewriter.getIndexAttr(1));

    expandSharedOutput(rewriter, loop, output, *type, groups);
    Value written = collapse.getSrc();
    auto insertOffsets = offsetsBefore(loop.getTerminator());
    rewriter.setInsertionPoint(insert);
    tensor::ParallelInsertSliceOp::create(rewriter, insert.getLoc(), written,
                                          output, insertOffsets, sizes,
                                          strides);
    for (Operation *reader : readers) {
      auto offsets = offsetsBefore(reader);
      Value expandedTile = tensor::ExtractSliceOp::create(
          rewriter, reader->getLoc(), tile, output, offsets, sizes, strides);
      rulesOf(getContext())
          .forwardTile(rewriter, cast<tensor::ExtractSliceOp>(reader),
                       expandedTile);
    }
    rewriter.eraseOp(insert);
    return success();
  }
};

struct ExpandForallDestination : NamedPass<ExpandForallDestination> {
  static constexpr StringLiteral kName = "sf-expand-forall-destination";
  static constexpr StringLiteral kSummary =
      "Expand the destination of an scf.forall that reshapes its tile";

  Option<bool> topDown{*this, "top-down",
                       llvm::cl::desc("Visit the ops from first to last")};

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<ExpandDestination>(&getContext());
    tensor::ExpandShapeOp::getCanonicalizationPatterns(patterns, &getContext());
    tensor::CollapseShapeOp::getCanonicalizationPatterns(patterns,
                                                         &getContext());
    // The IR is valid whether or not the patterns converge.
    (void)applyPatternsGreedily(
        getOperation(), std::move(patterns),
        GreedyRewriteConfig().setUseTopDownTraversal(topDown));
  }
};

} // namespace

void registerForallDestinationPass() {
  PassRegistration<ExpandForallDestination>();
}

} // namespace shapefuzz
