#include "reduce/shape_rules.h"

namespace shapefuzz {

using namespace mlir;
using Number = ShapeModel::Number;
using Numbers = ShapeModel::Numbers;

namespace {

void sameTrailingAxes(ShapeModel &model, Value a, Value b) {
  Numbers first = model.axesOf(a);
  Numbers second = model.axesOf(b);
  for (auto [one, other] :
       llvm::zip(llvm::reverse(first), llvm::reverse(second)))
    model.same(one, other);
}

Value maskOf(VectorTransferOpInterface op) {
  auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
  return masking ? masking.getMask() : op.getMask();
}

void describeTransfer(ShapeModel &model, VectorTransferOpInterface op) {
  Numbers base = model.axesOf(op.getBase());
  Numbers lanes = model.axesOf(op.getVector());
  Numbers indices = describeIndices(model, op, op.getBase(), op.getIndices());
  AffineMap map = op.getPermutationMap();
  // A mask has the axes that are not broadcast, in the order of the base.
  std::map<unsigned, Number> masked;
  for (auto [lane, expr] : llvm::zip(lanes, map.getResults()))
    if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
      unsigned axis = dim.getPosition();
      masked[axis] = lane;
      model.align(lane, base[axis]);
      model.bound(base[axis], {indices[axis], lane}, sumOf);
      // The index may be unknown.
      model.bound(base[axis], {lane}, sumOf);
    }
  if (Value mask = maskOf(op))
    model.same(model.axesOf(mask),
               llvm::to_vector(llvm::make_second_range(masked)));
  if (isa<vector::TransferWriteOp>(op) && op->getNumResults() > 0)
    model.same(model.axesOf(op->getResult(0)), base);
  model.entries(op, "in_bounds", lanes);
  model.afterwards([&model, op, map, base, lanes] {
    op->setAttr("permutation_map",
                AffineMapAttr::get(withoutDropped(model, map, base, lanes)));
  });
}

template <typename Op>
void describeLoadOrStore(ShapeModel &model, Op op) {
  Numbers base = model.axesOf(op.getBase());
  Numbers indices = describeIndices(model, op, op.getBase(), op.getIndices());
  Numbers lanes;
  for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
    if (isa<VectorType>(value.getType())) {
      model.same(lanes, model.axesOf(value));
      lanes = model.axesOf(value);
    }
  for (auto [axis, index, lane] : llvm::zip(
           llvm::reverse(base), llvm::reverse(indices), llvm::reverse(lanes)))
    model.bound(axis, {index, lane}, sumOf);
}

void describeMask(ShapeModel &model, vector::MaskOp op) {
  Operation *masked = op.getMaskableOp();
  for (auto [outside, inside] :
       llvm::zip(op.getResults(), op.getMaskBlock()->back().getOperands()))
    model.same(model.axesOf(outside), model.axesOf(inside));
  if (op.getPassthru())
    model.same(model.axesOf(op.getPassthru()), model.axesOf(op.getResult(0)));
  if (masked && masked->getNumOperands() > 0 &&
      !isa<VectorTransferOpInterface, vector::ContractionOp>(masked))
    model.same(model.axesOf(op.getMask()), model.axesOf(masked->getOperand(0)));
}

void describeMaskSizes(ShapeModel &model, Operation *op, StringRef attribute) {
  Numbers lanes = model.axesOf(op->getResult(0));
  for (auto [lane, size] :
       llvm::zip(lanes, model.list(op, attribute, op->getOperands(), lanes, 0)))
    model.bound(lane, {size}, sumOf);
}

void describeTranspose(ShapeModel &model, vector::TransposeOp op) {
  Numbers source = model.axesOf(op.getVector());
  model.same(applyPermutation(source, op.getPermutation()),
             model.axesOf(op.getResult()));
  model.positions(op, "permutation", source);
}

void describeMultiReduction(ShapeModel &model, vector::MultiDimReductionOp op) {
  Numbers source = model.axesOf(op.getSource());
  Numbers left;
  for (auto [position, axis] : llvm::enumerate(source))
    if (!op.isReducedDim(static_cast<int64_t>(position)))
      left.push_back(axis);
  model.same(left, model.axesOf(op.getAcc()));
  model.same(left, model.axesOf(op.getResult()));
  model.positions(op, "reduction_dims", source);
}

void describeShapeCast(ShapeModel &model, vector::ShapeCastOp op) {
  Number elements = model.fresh(op.getSourceVectorType().getNumElements());
  model.define(elements, model.axesOf(op.getSource()), productOf);
  model.define(elements, model.axesOf(op.getResult()), productOf);
}

template <typename Op>
void describePosition(ShapeModel &model, Op op, Value whole, Value part) {
  Numbers axes = model.axesOf(whole);
  for (auto [axis, index] :
       llvm::zip(axes, model.list(op, "static_position",
                                  op.getDynamicPosition(), axes, 0)))
    model.bound(axis, {index}, [](ArrayRef<int64_t> n) { return n[0] + 1; });
  sameTrailingAxes(model, whole, part);
}

void describeExtractSlice(ShapeModel &model, vector::ExtractStridedSliceOp op) {
  Numbers source = model.axesOf(op.getSource());
  Numbers result = model.axesOf(op.getResult());
  Numbers offsets = model.list(op, "offsets", noOperands(op), source, 0);
  model.same(model.list(op, "sizes", noOperands(op), source, 1), result);
  model.entries(op, "strides", source);
  for (size_t axis = 0; axis < source.size(); ++axis) {
    if (axis < offsets.size())
      model.bound(source[axis], {offsets[axis], result[axis]}, sumOf);
    else
      model.same(source[axis], result[axis]);
  }
}

void describeInsertSlice(ShapeModel &model, vector::InsertStridedSliceOp op) {
  Numbers whole = model.axesOf(op.getDest());
  Numbers part = model.axesOf(op.getValueToStore());
  Numbers offsets = model.list(op, "offsets", noOperands(op), whole, 0);
  model.same(whole, model.axesOf(op.getResult()));
  model.entries(op, "strides", part);
  for (auto [axis, offset, size] : llvm::zip(
           llvm::reverse(whole), llvm::reverse(offsets), llvm::reverse(part))) {
    model.align(axis, size);
    model.bound(axis, {offset, size}, sumOf);
  }
}

void describeOuterProduct(ShapeModel &model, vector::OuterProductOp op) {
  Numbers axes = model.axesOf(op.getLhs());
  axes.append(model.axesOf(op.getRhs()));
  model.same(axes, model.axesOf(op.getResult()));
  if (op.getAcc())
    model.same(axes, model.axesOf(op.getAcc()));
}

} // namespace

bool describeVectorOp(ShapeModel &model, Operation *op) {
  bool described = true;
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](VectorTransferOpInterface transfer) {
        describeTransfer(model, transfer);
      })
      .Case<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
            vector::MaskedStoreOp>(
          [&](auto access) { describeLoadOrStore(model, access); })
      .Case([&](vector::MaskOp mask) { describeMask(model, mask); })
      .Case([&](vector::CreateMaskOp) { describeMaskSizes(model, op, ""); })
      .Case([&](vector::ConstantMaskOp) {
        describeMaskSizes(model, op, "mask_dim_sizes");
      })
      .Case([&](vector::TransposeOp transpose) {
        describeTranspose(model, transpose);
      })
      .Case([&](vector::MultiDimReductionOp reduction) {
        describeMultiReduction(model, reduction);
      })
      .Case([&](vector::ShapeCastOp cast) { describeShapeCast(model, cast); })
      .Case([&](vector::BroadcastOp broadcast) {
        sameTrailingAxes(model, broadcast.getSource(), broadcast.getResult());
      })
      .Case([&](vector::ExtractOp extract) {
        describePosition(model, extract, extract.getSource(),
                         extract.getResult());
      })
      .Case([&](vector::InsertOp insert) {
        describePosition(model, insert, insert.getDest(),
                         insert.getValueToStore());
        sameTrailingAxes(model, insert.getDest(), insert.getResult());
      })
      .Case([&](vector::ExtractStridedSliceOp slice) {
        describeExtractSlice(model, slice);
      })
      .Case([&](vector::InsertStridedSliceOp slice) {
        describeInsertSlice(model, slice);
      })
      .Case([&](vector::OuterProductOp outer) {
        describeOuterProduct(model, outer);
      })
      .Default([&](Operation *) { described = false; });
  return described;
}

} // namespace shapefuzz
