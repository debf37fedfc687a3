// Brings contractions to the sizes, and if wanted the packed layout, of a
// matrix instruction.

#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "passes/pass.h"
#include "passes/rules.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// On the copy that lays an operand out: the position of its instruction, the
/// MmaOperand, and the dims of its rows and columns.
constexpr StringLiteral kSwizzleAttr = "sf.swizzle";

Value emptyLike(OpBuilder &builder, Value like, ArrayRef<int64_t> shape) {
  return tensor::EmptyOp::create(builder, like.getLoc(), shape,
                                 getElementTypeOrSelf(like));
}

ArrayRef<int64_t> shapeOf(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

/// Permutes the last four dims.
Value transposeFactors(OpBuilder &builder, Value tensor,
                       ArrayRef<int64_t> order) {
  auto permutation =
      llvm::to_vector(llvm::seq<int64_t>(shapeOf(tensor).size() - 4));
  int64_t outer = permutation.size();
  for (int64_t factor : order)
    permutation.push_back(outer + factor);
  Value init = emptyLike(builder, tensor,
                         applyPermutation(shapeOf(tensor), permutation));
  return linalg::TransposeOp::create(builder, tensor.getLoc(), tensor, init,
                                     permutation)
      ->getResult(0);
}

/// One operand, whose sizes are whole tiles, and its packed form: the operand's
/// own dims, counting tiles, and then the four swizzled factors of a tile.
struct PackedOperand {
  const MmaInstruction *instruction;
  MmaOperand role;
  std::array<int64_t, 2> dims;
  SmallVector<int64_t> shape;

  const TileLayout &layout() const { return instruction->layout(role); }
  int64_t rank() const { return shape.size(); }
  std::array<int64_t, 2> tile() const {
    return {layout()[0].size(), layout()[1].size()};
  }

  SmallVector<int64_t> tileCountsThen(ArrayRef<int64_t> inner) const {
    SmallVector<int64_t> sizes = shape;
    for (auto [dim, size] : llvm::zip(dims, tile()))
      sizes[dim] /= size;
    llvm::append_range(sizes, inner);
    return sizes;
  }
  SmallVector<int64_t> factors() const {
    SmallVector<int64_t> sizes;
    for (const TileDim &dim : layout())
      llvm::append_range(sizes, dim.factors());
    return sizes;
  }
  /// Joins the factors into the two dims of the tile.
  SmallVector<ReassociationIndices> groups() const {
    SmallVector<ReassociationIndices> groups;
    for (int64_t dim : llvm::seq(rank()))
      groups.push_back({dim});
    groups.append({{rank(), rank() + 1}, {rank() + 2, rank() + 3}});
    return groups;
  }
  SmallVector<int64_t> packedShape() const {
    return tileCountsThen(applyPermutation(factors(), swizzleOf(layout())));
  }

  /// From an element of the packed form to the operand's element.
  AffineMap sourceMap(MLIRContext *context) const {
    AffineMap identity = AffineMap::getMultiDimIdentityMap(rank() + 4, context);
    SmallVector<AffineExpr> results(identity.getResults().take_front(rank()));
    SmallVector<AffineExpr> parts =
        applyPermutation(identity.getResults().take_back(4),
                         invertPermutationVector(swizzleOf(layout())));
    for (auto [side, dim] : llvm::enumerate(dims))
      results[dim] = results[dim] * tile()[side] +
                     parts[2 * side] * factors()[2 * side + 1] +
                     parts[2 * side + 1];
    return AffineMap::get(rank() + 4, 0, results, context);
  }

  /// Says what the packed form is, and leaves how to make it to `swizzle`.
  Value describe(OpBuilder &builder, Value operand) const {
    Value init = emptyLike(builder, operand, packedShape());
    auto copy = linalg::GenericOp::create(
        builder, operand.getLoc(), init.getType(), operand, init,
        {sourceMap(builder.getContext()),
         builder.getMultiDimIdentityMap(rank() + 4)},
        SmallVector<utils::IteratorType>(rank() + 4,
                                         utils::IteratorType::parallel),
        [](OpBuilder &body, Location loc, ValueRange elements) {
          linalg::YieldOp::create(body, loc, elements.front());
        });
    copy->setAttr(kSwizzleAttr,
                  builder.getDenseI64ArrayAttr(
                      {instruction - mmaInstructions().data(),
                       llvm::to_underlying(role), dims[0], dims[1]}));
    return copy.getResult(0);
  }

  Value swizzle(OpBuilder &builder, Value operand) const {
    Location loc = operand.getLoc();
    Value packed =
        linalg::PackOp::create(
            builder, loc, operand,
            emptyLike(builder, operand, tileCountsThen(tile())), dims,
            getAsIndexOpFoldResult(builder.getContext(), tile()))
            ->getResult(0);
    Value expanded = tensor::ExpandShapeOp::create(
        builder, loc,
        cast<ShapedType>(operand.getType()).clone(tileCountsThen(factors())),
        packed, groups());
    return rulesOf(builder.getContext())
        .transposeTile(builder, expanded, *instruction, role);
  }

  Value unswizzle(OpBuilder &builder, Value swizzled) const {
    Location loc = swizzled.getLoc();
    Value expanded = transposeFactors(
        builder, swizzled, invertPermutationVector(swizzleOf(layout())));
    Value packed =
        tensor::CollapseShapeOp::create(builder, loc, expanded, groups());
    return linalg::UnPackOp::create(
               builder, loc, packed, emptyLike(builder, packed, shape), dims,
               getAsIndexOpFoldResult(builder.getContext(), tile()))
        ->getResult(0);
  }
};

/// Nothing unless `op` is what `describe` makes.
std::optional<PackedOperand> readDescription(linalg::GenericOp op) {
  auto attribute = op->getAttrOfType<DenseI64ArrayAttr>(kSwizzleAttr);
  if (!attribute || attribute.size() != 4 || op->getNumOperands() != 2 ||
      op->getNumResults() != 1 || op.hasDynamicShape() ||
      op.getBody()->getTerminator()->getOperand(0) !=
          op.getBody()->getArgument(0))
    return std::nullopt;
  auto isBelow = [&](size_t field, size_t limit) {
    return static_cast<size_t>(attribute[field]) < limit;
  };
  ArrayRef<int64_t> shape = op.getShape(&op->getOpOperand(0));
  if (!isBelow(0, mmaInstructions().size()) ||
      !isBelow(1, kMmaOperands.size()) || !isBelow(2, shape.size()) ||
      !isBelow(3, shape.size()) || attribute[2] == attribute[3])
    return std::nullopt;
  PackedOperand operand{&mmaInstructions()[attribute[0]],
                        kMmaOperands[attribute[1]],
                        {attribute[2], attribute[3]},
                        llvm::to_vector(shape)};
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (maps[0] != operand.sourceMap(op.getContext()) || !maps[1].isIdentity() ||
      shapeOf(op.getResult(0)) != ArrayRef(operand.packedShape()) ||
      llvm::product_of(shape) != llvm::product_of(operand.packedShape()))
    return std::nullopt;
  return operand;
}

void padToTiles(linalg::GenericOp op, const MmaPlan &plan) {
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  OpResult result = op->getResult(0);
  auto resultType = cast<RankedTensorType>(result.getType());
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = cast<RankedTensorType>(operand.get().getType());
    SmallVector<int64_t> shape(type.getShape());
    for (auto [dim, size] : llvm::enumerate(shape))
      size = llvm::alignTo(
          size, plan.tileSize(
                    op.getMatchingIndexingMap(&operand).getDimPosition(dim)));
    if (type.getShape() == ArrayRef(shape))
      continue;
    Value padding = arith::ConstantOp::create(
        rewriter, loc,
        rulesOf(op.getContext()).contractionPadding(type.getElementType()));
    operand.set(tensor::createPadHighOp(type.clone(shape), operand.get(),
                                        padding, /*nofold=*/false, loc,
                                        rewriter));
  }
  if (op.getDpsInits()[0].getType() == resultType)
    return;
  result.setType(op.getDpsInits()[0].getType());
  rewriter.setInsertionPointAfter(op);
  auto slice = tensor::ExtractSliceOp::create(
      rewriter, loc, resultType, result,
      getAsIndexOpFoldResult(op.getContext(), resultType.getShape()));
  result.replaceAllUsesExcept(slice, slice);
}

/// The four factors of each operand's tile, in terms of the tile's loops.
SmallVector<AffineExpr> tileIndices(const MmaInstruction &instruction,
                                    MmaOperand role,
                                    ArrayRef<AffineExpr> loops) {
  AffineExpr zero = getAffineConstantExpr(0, loops.front().getContext());
  auto [mMajor, mMinor, n, kMajor, kMinor] =
      std::tuple(loops[0], loops[1], loops[2], loops[3], loops[4]);
  // Only the accumulator splits m, and no operand splits n.
  AffineExpr m =
      mMajor * instruction.accumulatorLayout[0].factors()[1] + mMinor;
  if (role == MmaOperand::Accumulator)
    return {mMajor, mMinor, n, zero};
  return {role == MmaOperand::Lhs ? m : n, zero, kMajor, kMinor};
}

void pack(linalg::GenericOp op, MmaPlan plan) {
  IRRewriter rewriter(op);
  unsigned loopCount = op.getNumLoops() + kPackedTileLoops;
  ArrayRef<AffineExpr> tileLoops =
      rewriter.getMultiDimIdentityMap(loopCount).getResults().take_back(
          kPackedTileLoops);
  SmallVector<PackedOperand> operands;
  SmallVector<Value> values;
  SmallVector<AffineMap> maps;
  for (auto [role, value, map] :
       llvm::zip(kMmaOperands, op->getOperands(), op.getIndexingMapsArray())) {
    PackedOperand operand{
        plan.instruction, role, {}, llvm::to_vector(shapeOf(value))};
    for (auto [side, loop] : llvm::enumerate(plan.loopsOf(role)))
      operand.dims[side] =
          *map.getResultPosition(rewriter.getAffineDimExpr(loop));
    SmallVector<AffineExpr> results(map.getResults());
    results.append(
        applyPermutation(tileIndices(*plan.instruction, role, tileLoops),
                         swizzleOf(operand.layout())));
    maps.push_back(AffineMap::get(loopCount, 0, results, op.getContext()));
    values.push_back(operand.describe(rewriter, value));
    operands.push_back(operand);
  }
  SmallVector<utils::IteratorType> kinds = op.getIteratorTypesArray();
  kinds.append(3, utils::IteratorType::parallel);
  kinds.append(2, utils::IteratorType::reduction);
  auto packed = linalg::GenericOp::create(
      rewriter, op.getLoc(), values.back().getType(),
      ArrayRef(values).drop_back(), values.back(), maps, kinds);
  packed.getRegion().takeBody(op.getRegion());
  plan.packed = true;
  plan.attachTo(packed);
  rewriter.replaceOp(op,
                     operands.back().unswizzle(rewriter, packed.getResult(0)));
}

struct PlanContractions : NamedPass<PlanContractions> {
  static constexpr StringLiteral kName = "sf-plan-contractions";
  static constexpr StringLiteral kSummary =
      "Choose a matrix instruction for contractions, and pad them to its tile";

  ChipOption chip{*this};
  Option<bool> packed{*this, "packed",
                      llvm::cl::desc("Compute on packed, swizzled operands")};

  void runOnOperation() override {
    for (auto op : collect<linalg::GenericOp>()) {
      std::optional<MmaPlan> plan = MmaPlan::choose(op, chip);
      if (!plan || levelOf(op) != Level::Host || !op.hasPureTensorSemantics())
        continue;
      padToTiles(op, *plan);
      if (packed)
        pack(op, *plan);
      else
        plan->attachTo(op);
    }
  }
};

struct SwizzleOperands : NamedPass<SwizzleOperands> {
  static constexpr StringLiteral kName = "sf-swizzle-operands";
  static constexpr StringLiteral kSummary =
      "Make the packed operands of contractions by pack, expand and transpose";

  void runOnOperation() override {
    for (auto op : collect<linalg::GenericOp>()) {
      IRRewriter rewriter(op);
      if (std::optional<PackedOperand> operand = readDescription(op))
        rewriter.replaceOp(op, operand->swizzle(rewriter, op.getInputs()[0]));
    }
  }
};

} // namespace

TypedAttr rules::contractionPadding(Type elementType) {
  return Builder(elementType.getContext()).getZeroAttr(elementType);
}

Value rules::transposeTile(OpBuilder &builder, Value expanded,
                           const MmaInstruction &instruction,
                           MmaOperand operand) {
  return transposeFactors(builder, expanded,
                          swizzleOf(instruction.layout(operand)));
}

void registerMmaLayoutPasses() {
  PassRegistration<PlanContractions>();
  PassRegistration<SwizzleOperands>();
}

} // namespace shapefuzz
