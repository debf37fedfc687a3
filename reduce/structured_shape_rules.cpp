// The shape rules of ops that have indexing maps, and of packs.

#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "reduce/op_edits.h"
#include "reduce/shape_rules.h"
#include "reduce/transform_targets.h"

namespace shapefuzz {

using namespace mlir;
using Number = ShapeModel::Number;
using Numbers = ShapeModel::Numbers;

namespace {

/// The extent that `expr` needs, for loops of the given extents. The verifier
/// too only looks at the first and the last iteration.
int64_t extentNeeded(AffineExpr expr, ArrayRef<int64_t> loops) {
  AffineMap map = AffineMap::get(loops.size(), 0, expr);
  SmallVector<int64_t> last =
      llvm::map_to_vector(loops, [](int64_t extent) { return extent - 1; });
  return std::max(map.compose(SmallVector<int64_t>(loops.size(), 0)).front(),
                  map.compose(last).front()) +
         1;
}

void describeAccess(ShapeModel &model, Number axis, AffineExpr expr,
                    const Numbers &loops) {
  if (auto loop = dyn_cast<AffineDimExpr>(expr))
    return model.same(axis, loops[loop.getPosition()]);
  SmallVector<size_t> used =
      llvm::filter_to_vector(llvm::seq(loops.size()), [&](size_t loop) {
        return expr.isFunctionOfDim(loop);
      });
  model.define(
      axis, llvm::map_to_vector(used, [&](size_t loop) { return loops[loop]; }),
      [expr, used, count = loops.size()](ArrayRef<int64_t> extents) {
        SmallVector<int64_t> all(count, 1);
        for (auto [loop, extent] : llvm::zip(used, extents))
          all[loop] = extent;
        return extentNeeded(expr, all);
      });
}

/// Returns the op's loops.
Numbers describeIndexingMaps(ShapeModel &model, Operation *op,
                             const SmallVector<AffineMap> &maps) {
  Numbers loops;
  std::generate_n(std::back_inserter(loops), maps.front().getNumDims(),
                  [&] { return model.fresh(); });
  SmallVector<Numbers> operands;
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps)) {
    operands.push_back(model.axesOf(operand));
    for (auto [axis, expr] : llvm::zip(operands.back(), map.getResults()))
      describeAccess(model, axis, expr, loops);
  }
  for (auto [result, init] : llvm::zip(
           op->getResults(), ArrayRef(operands).take_back(op->getNumResults())))
    model.same(model.axesOf(result), init);
  model.entries(op, "iterator_types", loops);
  if (op->hasAttr("indexing_maps"))
    model.afterwards([&model, op, maps, loops, operands] {
      SmallVector<AffineMap> left;
      for (auto [map, axes] : llvm::zip(maps, operands))
        left.push_back(withoutDropped(model, map, loops, axes));
      op->setAttr("indexing_maps", Builder(op).getAffineMapArrayAttr(left));
    });
  return loops;
}

void describeLinalgOp(ShapeModel &model, linalg::LinalgOp op) {
  Numbers loops = describeIndexingMaps(model, op, op.getIndexingMapsArray());
  if (isa<linalg::TransposeOp>(op))
    model.positions(op, "permutation", model.axesOf(op->getOperand(0)));
  model.positions(op, "dimensions", loops);
  op->walk([&](linalg::IndexOp index) {
    model.afterwards([&model, index, loops]() mutable {
      SmallVector<int64_t> now =
          model.renumber(static_cast<int64_t>(index.getDim()), loops);
      if (now.empty())
        index.getResult().replaceAllUsesWith(
            model.draft.constant(Builder(index).getIndexAttr(0), index));
      else
        index.setDim(now.front());
    });
  });
  describeScheduleFor(model, op, loops);
}

/// The last tile lacks as many elements as it does now, while it has them.
void describeTiling(ShapeModel &model, Number plain, Number tiles,
                    Number tile) {
  int64_t lacking = 0;
  if (model.isKnown(plain) && model.isKnown(tiles) && model.isKnown(tile))
    lacking = model.valueOf(tiles) * model.valueOf(tile) - model.valueOf(plain);
  model.define(plain, {tiles, tile}, [lacking](ArrayRef<int64_t> n) {
    return n[0] * n[1] - std::min(lacking, n[1] - 1);
  });
}

template <typename Op>
void describePack(ShapeModel &model, Op op, Value plainValue,
                  Value packedValue) {
  Numbers plain = model.axesOf(plainValue);
  Numbers packed = model.axesOf(packedValue);
  Numbers inner(ArrayRef(packed).drop_front(plain.size()));
  model.same(model.list(op, "static_inner_tiles", op.getInnerTiles(), inner, 1),
             inner);
  SmallVector<int64_t> tiled(op.getInnerDimsPos());
  for (size_t outer = 0; outer < plain.size(); ++outer) {
    size_t axis =
        op.getOuterDimsPerm().empty() ? outer : op.getOuterDimsPerm()[outer];
    const int64_t *tile = llvm::find(tiled, axis);
    if (tile == tiled.end())
      model.same(plain[axis], packed[outer]);
    else
      describeTiling(model, plain[axis], packed[outer],
                     inner[tile - tiled.begin()]);
  }
  for (Value result : op->getResults())
    model.same(model.axesOf(result), model.axesOf(op.getDest()));
  model.entries(op, "inner_dims_pos", inner);
  model.positions(op, "inner_dims_pos", plain);
  model.positions(op, "outer_dims_perm", plain);
  describeScheduleFor(
      model, op,
      Numbers(ArrayRef(model.axesOf(op.getDest())).take_front(plain.size())));
}

/// A transform that makes a loop for each tile size has a handle for each.
void dropLoopHandles(const ShapeModel &model, Operation *transform,
                     ArrayRef<int64_t> sizes, ArrayRef<Number> loops) {
  for (auto [size, loop] : llvm::zip(sizes, loops))
    if (size != 0 && model.isDropped(loop) &&
        transform->getResults().back().use_empty())
      transform = eraseResult(transform, transform->getNumResults() - 1);
}

} // namespace

void describeScheduleFor(ShapeModel &model, Operation *op,
                         const Numbers &loops) {
  if (model.scheduleIsDescribed ||
      !op->getContext()->getLoadedDialect("transform"))
    return;
  SmallVector<Operation *> schedule =
      llvm::filter_to_vector(model.draft.ops(), isInTransformDialect);
  if (llvm::none_of(schedule,
                    [&](Operation *match) { return picks(match, op); }))
    return;
  model.scheduleIsDescribed = true;
  for (Operation *transform : schedule) {
    for (StringRef sizes :
         {"static_sizes", "scalable_sizes", "tile_sizes", "static_tile_sizes",
          "num_threads", "static_num_threads", "static_vector_sizes",
          "static_packed_sizes"})
      model.entries(transform, sizes, loops);
    for (StringRef positions :
         {"interchange", "static_tile_interchange", "iterator_interchange",
          "dimension", "reduction_dims", "padding_dimensions"})
      model.positions(transform, positions, loops);
    if (isa<transform::TileUsingForOp, transform::FuseOp>(transform))
      model.afterwards(
          [&model, transform, loops,
           sizes = integersOf(transform->getAttr(
               isa<transform::FuseOp>(transform) ? "static_tile_sizes"
                                                 : "static_sizes"))] {
            dropLoopHandles(model, transform, sizes, loops);
          });
  }
}

bool describeStructuredOp(ShapeModel &model, Operation *op) {
  if (auto pack = dyn_cast<linalg::PackOp>(op))
    describePack(model, pack, pack.getSource(), pack.getDest());
  else if (auto unpack = dyn_cast<linalg::UnPackOp>(op))
    describePack(model, unpack, unpack.getDest(), unpack.getSource());
  else if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    describeLinalgOp(model, structured);
  else if (auto contraction = dyn_cast<vector::ContractionOp>(op))
    describeIndexingMaps(
        model, op,
        llvm::to_vector_of<AffineMap>(contraction.getIndexingMapsArray()));
  else
    return false;
  return true;
}

} // namespace shapefuzz
