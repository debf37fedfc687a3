// The shape rules of the tensor and memref dialects, and of unknown ops.

#include "reduce/shape_rules.h"

#include "reduce/op_edits.h"

namespace shapefuzz {

using namespace mlir;
using Number = ShapeModel::Number;
using Numbers = ShapeModel::Numbers;

namespace {

/// The block's arguments are the coordinates of an element of the op's result.
void describeCoordinates(ShapeModel &model, Operation *op) {
  model.afterwards([&model, op, axes = model.axesOf(op->getResult(0))] {
    Block &body = op->getRegion(0).front();
    for (size_t axis = axes.size(); axis-- > 0;) {
      if (!model.isDropped(axes[axis]))
        continue;
      body.getArgument(axis).replaceAllUsesWith(
          model.draft.constant(Builder(op).getIndexAttr(0), op));
      body.eraseArgument(axis);
    }
  });
}

template <typename Op>
void describeReshape(ShapeModel &model, Op op, Value expanded,
                     Value collapsed) {
  Numbers parts = model.axesOf(expanded);
  Numbers wholes = model.axesOf(collapsed);
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  for (auto [whole, group] : llvm::zip(wholes, groups)) {
    if (group.size() == 1)
      model.same(whole, parts[group.front()]);
    else
      model.define(whole,
                   Numbers(ArrayRef(parts).slice(group.front(), group.size())),
                   productOf);
  }
  model.afterwards([&model, op, parts, wholes, groups] {
    SmallVector<ReassociationIndices> left;
    for (auto [whole, group] : llvm::zip(wholes, groups))
      if (!model.isDropped(whole))
        left.emplace_back(model.renumber(group, parts));
    Builder builder(op);
    op->setAttr("reassociation",
                getReassociationIndicesAttribute(builder, left));
  });
}

template <typename Op>
void describeExpand(ShapeModel &model, Op op) {
  describeReshape(model, op, op.getResult(), op.getSrc());
  Numbers axes = model.axesOf(op.getResult());
  model.same(
      model.list(op, "static_output_shape", op.getOutputShape(), axes, 1),
      axes);
}

template <typename Op>
void describeSlice(ShapeModel &model, Op op, Value whole, Value part) {
  Numbers axes = model.axesOf(whole);
  Numbers offsets = model.list(op, "static_offsets", op.getOffsets(), axes, 0);
  Numbers sizes = model.list(op, "static_sizes", op.getSizes(), axes, 1);
  Numbers strides = model.list(op, "static_strides", op.getStrides(), axes, 1);
  llvm::SmallBitVector hidden = op.getDroppedDims();
  Numbers shown;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (!hidden[axis])
      shown.push_back(sizes[axis]);
    model.bound(
        axes[axis], {offsets[axis], strides[axis], sizes[axis]},
        [](ArrayRef<int64_t> n) { return n[0] + n[1] * (n[2] - 1) + 1; });
  }
  model.same(shown, model.axesOf(part));
}

void describePad(ShapeModel &model, tensor::PadOp op) {
  Numbers source = model.axesOf(op.getSource());
  Numbers result = model.axesOf(op.getResult());
  Numbers low = model.list(op, "static_low", op.getLow(), source, 0);
  Numbers high = model.list(op, "static_high", op.getHigh(), source, 0);
  for (size_t axis = 0; axis < source.size(); ++axis) {
    model.align(source[axis], result[axis]);
    model.define(result[axis], {source[axis], low[axis], high[axis]}, sumOf);
  }
  describeCoordinates(model, op);
  describeScheduleFor(model, op, result);
}

void describeConcat(ShapeModel &model, tensor::ConcatOp op) {
  Numbers result = model.axesOf(op.getResult());
  Numbers pieces;
  for (Value input : op.getInputs())
    for (auto [position, axis] : llvm::enumerate(model.axesOf(input))) {
      if (position == op.getDim())
        pieces.push_back(axis);
      else
        model.same(axis, result[position]);
    }
  model.define(result[op.getDim()], pieces, sumOf);
  model.positions(op, "dim", result);
}

template <typename Op>
void describeDim(ShapeModel &model, Op op) {
  Numbers axes = model.axesOf(op.getSource());
  std::optional<int64_t> position = op.getConstantIndex();
  if (!position || static_cast<size_t>(*position) >= axes.size())
    return;
  model.equate(model.numberOf(op.getResult(), 1), axes[*position]);
  model.afterwards([&model, op, axes, position]() mutable {
    auto constant = [&](int64_t value) {
      return model.draft.constant(Builder(op).getIndexAttr(value), op);
    };
    SmallVector<int64_t> now = model.renumber(*position, axes);
    if (now.empty())
      op.getResult().replaceAllUsesWith(constant(1));
    else if (now.front() != position)
      op.getIndexMutable().assign(constant(now.front()));
  });
}

template <typename Op>
void describeAffineAccess(ShapeModel &model, Op op) {
  model.afterwards([&model, op, axes = model.axesOf(op.getMemRef())]() mutable {
    op.setMap(withoutDropped(model, op.getMap(), {}, axes));
  });
}

void describeCall(ShapeModel &model, func::CallOp op) {
  auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
      op, op.getCalleeAttr());
  if (!callee || callee.isExternal() || !returnOf(callee))
    return;
  for (auto [outside, inside] :
       llvm::zip(op.getOperands(), callee.getArguments()))
    model.same(model.axesOf(outside), model.axesOf(inside));
  for (auto [outside, inside] :
       llvm::zip(op.getResults(), returnOf(callee)->getOperands()))
    model.same(model.axesOf(outside), model.axesOf(inside));
}

/// Takes values of one shape to keep one shape, as they do in elementwise ops,
/// casts, loops and branches.
void describeUnknownOp(ShapeModel &model, Operation *op) {
  if (isTerminator(op) || isFunction(op))
    return;
  SmallVector<Value> values(op->getOperands());
  llvm::append_range(values, op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      llvm::append_range(values, block.getArguments());
      if (!block.empty() && isTerminator(&block.back()))
        llvm::append_range(values, block.back().getOperands());
    }
  llvm::erase_if(values,
                 [&](Value value) { return model.axesOf(value).empty(); });
  for (auto [position, value] : llvm::enumerate(values))
    for (Value earlier : ArrayRef(values).take_front(position))
      if (succeeded(verifyCompatibleShape(earlier.getType(), value.getType())))
        model.same(model.axesOf(earlier), model.axesOf(value));
}

/// The layout of a view follows from its source.
void inferLayout(Operation *op) {
  FailureOr<MemRefType> type = failure();
  if (auto view = dyn_cast<memref::SubViewOp>(op))
    type = memref::SubViewOp::inferRankReducedResultType(
        view.getType().getShape(), view.getSourceType(), view.getMixedOffsets(),
        view.getMixedSizes(), view.getMixedStrides());
  else if (auto expand = dyn_cast<memref::ExpandShapeOp>(op))
    type = memref::ExpandShapeOp::computeExpandedType(
        expand.getSrcType(), expand.getType().getShape(),
        expand.getReassociationIndices());
  else if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op);
           collapse &&
           memref::CollapseShapeOp::isGuaranteedCollapsible(
               collapse.getSrcType(), collapse.getReassociationIndices()))
    type = memref::CollapseShapeOp::computeCollapsedType(
        collapse.getSrcType(), collapse.getReassociationIndices());
  if (succeeded(type) && *type)
    op->getResult(0).setType(*type);
}

void describeTensorOrMemrefOp(ShapeModel &model, Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>(
          [&](auto expand) { describeExpand(model, expand); })
      .Case<tensor::CollapseShapeOp, memref::CollapseShapeOp>(
          [&](auto collapse) {
            describeReshape(model, collapse, collapse.getSrc(),
                            collapse.getResult());
          })
      .Case<tensor::ExtractSliceOp, memref::SubViewOp>([&](auto slice) {
        describeSlice(model, slice, slice.getSource(), slice.getResult());
      })
      .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
          [&](auto slice) {
            describeSlice(model, slice, slice.getDest(), slice.getSource());
            for (Value result : op->getResults())
              model.same(model.axesOf(result), model.axesOf(slice.getDest()));
            if (op->getNumResults() > 0)
              describeScheduleFor(model, op, model.axesOf(slice.getSource()));
          })
      .Case<tensor::EmptyOp, tensor::SplatOp, memref::AllocOp, memref::AllocaOp,
            bufferization::AllocTensorOp>([&](auto made) {
        model.dynamicSizes(op, made.getDynamicSizes());
        describeUnknownOp(model, op);
      })
      .Case([&](tensor::GenerateOp generate) {
        model.dynamicSizes(op, generate.getDynamicExtents());
        describeCoordinates(model, op);
      })
      .Case<tensor::ExtractOp, memref::LoadOp>([&](auto read) {
        describeIndices(model, op, op->getOperand(0), read.getIndices());
      })
      .Case<tensor::InsertOp, memref::StoreOp>([&](auto write) {
        describeIndices(model, op, op->getOperand(1), write.getIndices());
        describeUnknownOp(model, op);
      })
      .Case<affine::AffineLoadOp, affine::AffineStoreOp>(
          [&](auto access) { describeAffineAccess(model, access); })
      .Case<tensor::DimOp, memref::DimOp>(
          [&](auto dim) { describeDim(model, dim); })
      .Case([&](tensor::PadOp pad) { describePad(model, pad); })
      .Case([&](tensor::ConcatOp concat) { describeConcat(model, concat); })
      .Case([&](func::CallOp call) { describeCall(model, call); })
      .Default([&](Operation *) { describeUnknownOp(model, op); });
  model.afterwards([op] { inferLayout(op); });
}

} // namespace

int64_t productOf(ArrayRef<int64_t> factors) {
  return llvm::product_of(factors);
}

int64_t sumOf(ArrayRef<int64_t> terms) { return llvm::sum_of(terms); }

Numbers describeIndices(ShapeModel &model, Operation *op, Value base,
                        OperandRange indices) {
  Numbers axes = model.axesOf(base);
  Numbers numbers = model.list(op, "", indices, axes, 0);
  for (auto [axis, index] : llvm::zip(axes, numbers))
    model.bound(axis, {index}, [](ArrayRef<int64_t> n) { return n[0] + 1; });
  return numbers;
}

AffineMap withoutDropped(const ShapeModel &model, AffineMap map,
                         ArrayRef<Number> dims, ArrayRef<Number> results) {
  llvm::SmallBitVector droppedDims(map.getNumDims());
  llvm::SmallBitVector droppedResults(map.getNumResults());
  for (auto [position, axis] : llvm::enumerate(dims))
    droppedDims[position] = model.isDropped(axis);
  for (auto [position, axis] : llvm::enumerate(results))
    droppedResults[position] = model.isDropped(axis);
  map = map.dropResults(droppedResults);
  return droppedDims.any() ? compressDims(map, droppedDims) : map;
}

void describeOp(ShapeModel &model, Operation *op) {
  if (!describeStructuredOp(model, op) && !describeVectorOp(model, op))
    describeTensorOrMemrefOp(model, op);
}

} // namespace shapefuzz
