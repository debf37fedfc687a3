// Rewrites ops that only move data into forms that tiling and bufferization
// take.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/pass.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

namespace {

SmallVector<Value> loopIndices(OpBuilder &builder, Location loc, size_t count) {
  SmallVector<Value> indices;
  for (size_t loop : llvm::seq(count))
    indices.push_back(linalg::IndexOp::create(builder, loc, loop));
  return indices;
}

/// The element that `op` puts at `position` of its result.
Value packedElement(OpBuilder &builder, linalg::PackOp op,
                    ArrayRef<Value> position) {
  Location loc = op.getLoc();
  SmallVector<Value> indices(position.take_front(op.getSourceRank()));
  if (!op.getOuterDimsPerm().empty())
    applyPermutationToVector(indices,
                             invertPermutationVector(op.getOuterDimsPerm()));
  Value zero = arith::ConstantIndexOp::create(builder, loc, 0);
  Value inside = arith::ConstantIntOp::create(builder, loc, 1, /*width=*/1);
  for (auto [dim, tile, inTile] :
       llvm::zip(op.getInnerDimsPos(), op.getMixedTiles(),
                 position.drop_front(op.getSourceRank()))) {
    Value start = arith::MulIOp::create(
        builder, loc, indices[dim],
        getValueOrCreateConstantIndexOp(builder, loc, tile));
    Value index = arith::AddIOp::create(builder, loc, start, inTile);
    Value exists = arith::CmpIOp::create(
        builder, loc, arith::CmpIPredicate::ult, index,
        tensor::DimOp::create(builder, loc, op.getSource(), dim));
    indices[dim] = arith::SelectOp::create(builder, loc, exists, index, zero);
    inside = arith::AndIOp::create(builder, loc, inside, exists);
  }
  Value element =
      tensor::ExtractOp::create(builder, loc, op.getSource(), indices);
  if (Value padding = op.getPaddingValue())
    return arith::SelectOp::create(builder, loc, inside, element, padding);
  return element;
}

/// Upstream lowers only packs whose tiles are static.
LogicalResult gatherPack(linalg::PackOp op, PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics() || op.getInnerTiles().empty())
    return failure();
  size_t rank = op.getDestRank();
  rewriter.replaceOpWithNewOp<linalg::GenericOp>(
      op, op->getResultTypes(), ValueRange(), op.getDest(),
      rewriter.getMultiDimIdentityMap(rank),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &body, Location loc, ValueRange) {
        linalg::YieldOp::create(
            body, loc, packedElement(body, op, loopIndices(body, loc, rank)));
      });
  return success();
}

// Upstream's shortcuts for packs that only pad assume that the tiled dims come
// last, so both are off.
LogicalResult lowerPack(linalg::PackOp op, PatternRewriter &rewriter) {
  return linalg::lowerPack(rewriter, op, /*lowerPadLikeWithInsertSlice=*/false);
}

LogicalResult lowerUnpack(linalg::UnPackOp op, PatternRewriter &rewriter) {
  return linalg::lowerUnPack(rewriter, op,
                             /*lowerUnpadLikeWithExtractSlice=*/false);
}

LogicalResult lowerSoftmax(linalg::SoftmaxOp op, PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics())
    return failure();
  FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
  if (succeeded(results))
    rewriter.replaceOp(op, *results);
  return results;
}

struct DecomposeTensorOps : NamedPass<DecomposeTensorOps> {
  static constexpr StringLiteral kName = "sf-decompose-tensor-ops";
  static constexpr StringLiteral kSummary =
      "Rewrite pack, unpack, pad, concat and softmax as slices and linalg ops";

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(gatherPack).add(lowerPack).add(lowerUnpack).add(lowerSoftmax);
    linalg::populateDecomposePadPatterns(patterns);
    tensor::populateDecomposeTensorConcatPatterns(patterns);
    // Whatever is left over is reported below.
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));

    WalkResult walk = getOperation().walk([](Operation *op) -> WalkResult {
      if (llvm::none_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
          isa<bufferization::BufferizableOpInterface>(op))
        return success();
      return emitUnsupported(op, "it can be neither decomposed nor bufferized");
    });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};

/// Replaces one input by a `tensor.extract` in the body, unless only that input
/// gives the extent of some loop.
void gatherInput(linalg::GenericOp op, unsigned input) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  AffineMap map = maps[input];
  maps.erase(maps.begin() + input);
  if (!inversePermutation(concatAffineMaps(maps, op.getContext())))
    return;

  auto builder = OpBuilder::atBlockBegin(op.getBody());
  SmallVector<OpFoldResult> loops =
      getAsOpFoldResult(loopIndices(builder, op.getLoc(), op.getNumLoops()));
  SmallVector<Value> indices;
  for (unsigned dim : llvm::seq(map.getNumResults()))
    indices.push_back(affine::makeComposedAffineApply(
        builder, op.getLoc(), map.getSubMap({dim}), loops));
  op.getBody()->getArgument(input).replaceAllUsesWith(tensor::ExtractOp::create(
      builder, op.getLoc(), op.getInputs()[input], indices));
  op.getBody()->eraseArgument(input);
  op.getInputsMutable().erase(input);
  op.setIndexingMapsAttr(builder.getAffineMapArrayAttr(maps));
}

struct GatherUntileableInputs : NamedPass<GatherUntileableInputs> {
  static constexpr StringLiteral kName = "sf-gather-untileable-inputs";
  static constexpr StringLiteral kSummary =
      "Read inputs with floordiv, mod or reversed maps by tensor.extract";

  void runOnOperation() override {
    for (auto op : collect<linalg::GenericOp>())
      if (op.hasPureTensorSemantics())
        for (unsigned input : llvm::reverse(llvm::seq(op.getNumDpsInputs())))
          if (!isTileable(op.getIndexingMapsArray()[input]))
            gatherInput(op, input);
  }
};

Value underlyingBuffer(Value view) {
  while (auto op = view.getDefiningOp<ViewLikeOpInterface>())
    view = op.getViewSource();
  return view;
}

struct CopyBorrowedResults : NamedPass<CopyBorrowedResults> {
  static constexpr StringLiteral kName = "sf-copy-borrowed-results";
  static constexpr StringLiteral kSummary =
      "Return each memref in a buffer of its own, which the caller then owns";

  void runOnOperation() override {
    for (auto exit : collect<func::ReturnOp>()) {
      DenseSet<Value> returned;
      for (OpOperand &result : exit->getOpOperands()) {
        auto type = dyn_cast<MemRefType>(result.get().getType());
        Value buffer = underlyingBuffer(result.get());
        if (!type || !type.getLayout().isIdentity() ||
            (buffer.getDefiningOp<memref::AllocOp>() &&
             returned.insert(buffer).second))
          continue;
        OpBuilder builder(exit);
        Value copy = memref::AllocOp::create(
            builder, exit.getLoc(),
            memref::getMixedSizes(builder, exit.getLoc(), result.get()),
            type.getElementType(), type.getMemorySpace());
        memref::CopyOp::create(builder, exit.getLoc(), result.get(), copy);
        result.set(
            builder.createOrFold<memref::CastOp>(exit.getLoc(), type, copy));
      }
    }
  }
};

struct CopiesToLinalg : NamedPass<CopiesToLinalg> {
  static constexpr StringLiteral kName = "sf-copies-to-linalg";
  static constexpr StringLiteral kSummary =
      "Rewrite memref.copy as linalg.copy, which can be tiled";

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    for (auto copy : collect<memref::CopyOp>()) {
      if (!llvm::all_of(copy->getOperandTypes(), llvm::IsaPred<MemRefType>))
        continue;
      rewriter.setInsertionPoint(copy);
      rewriter.replaceOpWithNewOp<linalg::CopyOp>(copy, copy.getSource(),
                                                  copy.getTarget());
    }
  }
};

} // namespace

void registerDataMovementPasses() {
  PassRegistration<DecomposeTensorOps>();
  PassRegistration<GatherUntileableInputs>();
  PassRegistration<CopyBorrowedResults>();
  PassRegistration<CopiesToLinalg>();
}

} // namespace shapefuzz
