#include "generator/ops/arithmetic.h"
#include "generator/ops/buffers.h"
#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "generator/ops/slices.h"
#include "generator/ops/structured.h"
#include "generator/ops/vectors.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The bounds of a loop. `upper` is excluded.
struct Trip {
  int64_t lower = 0;
  int64_t upper = 0;
  int64_t step = 1;

  Interval visited() const { return {lower, std::max(lower, upper - 1)}; }
};

struct TripValues {
  SmallVector<Value> lower, upper, steps;
};

enum class LoopKind { For, Affine, Parallel, Forall };

/// Builds the innermost body from the induction variables and the carried
/// values, and gives their next values.
using NestBody =
    function_ref<SmallVector<Value>(ValueRange ivs, ValueRange carried)>;

} // namespace

/// A loop whose induction variable stays below `extent`.
static Trip drawTrip(Choices &choose, int64_t extent) {
  Trip trip{0, extent, 1};
  if (choose.chance(30))
    trip.lower = choose.below(std::min<int64_t>(extent, 4));
  if (choose.chance(25))
    trip.upper = choose.between(trip.lower, extent);
  if (choose.chance(35))
    trip.step = choose.between(2, 3);
  return trip;
}

/// All bounds come before the nest, which keeps it perfect.
static TripValues buildBounds(ProgramBuilder &b, ArrayRef<Trip> trips) {
  TripValues values;
  for (const Trip &trip : trips) {
    values.lower.push_back(b.indexConstant(trip.lower));
    values.upper.push_back(b.choose.chance(b.style.dynamicPercent)
                               ? indexUpTo(b, trip.upper)
                               : b.indexConstant(trip.upper));
    values.steps.push_back(b.indexConstant(trip.step));
  }
  return values;
}

static void offerLike(ProgramBuilder &b, ValueRange values,
                      ValueRange originals) {
  for (auto [value, original] : llvm::zip(values, originals))
    b.offer(b.shaped(value, b.shapeOf(original)));
}

/// The loops of a sequential nest from depth `ivs.size()` inwards.
static SmallVector<Value> buildSequential(ProgramBuilder &b, bool isAffine,
                                          ArrayRef<Trip> trips,
                                          const TripValues &bounds,
                                          SmallVector<Value> ivs,
                                          ValueRange carried, NestBody body) {
  size_t depth = ivs.size();
  if (depth == trips.size())
    return body(ivs, carried);
  const Trip &trip = trips[depth];
  Operation *loop =
      isAffine ? affine::AffineForOp::create(b, trip.lower, trip.upper,
                                             trip.step, carried)
                     .getOperation()
               : scf::ForOp::create(b, bounds.lower[depth], bounds.upper[depth],
                                    bounds.steps[depth], carried);
  Block *block = &loop->getRegion(0).front();
  ProgramBuilder::Scope scope(b, block);
  ivs.push_back(b.bounded(block->getArgument(0), trip.visited()));
  b.offer(ivs.back());
  ValueRange inner = block->getArguments().drop_front();
  offerLike(b, inner, carried);
  SmallVector<Value> next =
      buildSequential(b, isAffine, trips, bounds, ivs, inner, body);
  if (isAffine && !next.empty())
    affine::AffineYieldOp::create(b, next);
  else if (!next.empty())
    scf::YieldOp::create(b, next);
  return loop->getResults();
}

static Value updateTensor(ProgramBuilder &b, Value tensor) {
  Shape shape = b.shapeOf(tensor);
  Type type = elementTypeOf(tensor);
  if (shape.empty() || b.choose.chance(25))
    return buildElementwise(b, b.tensorOf(shape, type), tensor,
                            /*readsInit=*/true);
  if (b.choose.chance(35))
    return buildTransferUpdate(b, tensor);
  Slice slice = drawSlice(b, shape);
  Value part = b.tensorOf(slice.shape, type);
  if (!b.choose.chance(30))
    part = buildElementwise(b, part, buildExtractSlice(b, tensor, slice),
                            /*readsInit=*/true);
  return buildInsertSlice(b, part, tensor, slice);
}

/// Another value of the same type and shape, from `value` and what is in scope.
static Value update(ProgramBuilder &b, Value value) {
  Type type = value.getType();
  if (isa<TensorType>(type))
    return updateTensor(b, value);
  auto vectorType = dyn_cast<VectorType>(type);
  Value other = vectorType            ? vectorOf(b, vectorType)
                : b.choose.chance(35) ? convert(b, pickIndex(b), type)
                                      : b.pickAny(type);
  // A product of floats would overflow within a few iterations.
  if (isa<FloatType>(elementTypeOf(value)))
    return combine(b, drawCombiner(b, type), value, other);
  return mix(b, {value, other}, type);
}

static SmallVector<Value> updateAll(ProgramBuilder &b, ValueRange values) {
  SmallVector<Value> next;
  for (Value value : values)
    next.push_back(!next.empty() && b.choose.chance(15) ? value
                                                        : update(b, value));
  if (next.size() == 2 && next[0].getType() == next[1].getType() &&
      b.shapeOf(next[0]) == b.shapeOf(next[1]) && b.choose.chance(25))
    std::swap(next[0], next[1]);
  return next;
}

static SmallVector<Value> pickCarried(ProgramBuilder &b) {
  SmallVector<Value> values;
  for (int count = b.choose.pick({1, 1, 2}); count > 0; --count) {
    int64_t kind = b.choose.below(8);
    values.push_back(kind < 4 ? pickScalar(b)
                     : kind < 7
                         ? b.pickTensor({.maxRank = 4, .maxElements = 96})
                         : pickVector(b));
  }
  return values;
}

void addCarryingLoops(ProgramBuilder &b) {
  SmallVector<Value> carried = pickCarried(b);
  SmallVector<Trip> trips(b.choose.pick({1, 1, 2, 2, 3}));
  for (Trip &trip : trips) {
    trip = drawTrip(b.choose, b.choose.between(1, trips.size() == 1 ? 9 : 4));
    if (b.choose.chance(12))
      trip.lower -= b.choose.between(1, 4);
  }
  TripValues bounds = buildBounds(b, trips);
  offerLike(b,
            buildSequential(b, b.choose.chance(25), trips, bounds, {}, carried,
                            [&](ValueRange, ValueRange inner) {
                              return updateAll(b, inner);
                            }),
            carried);
}

static void buildParallel(ProgramBuilder &b, LoopKind kind,
                          ArrayRef<Trip> trips, const TripValues &bounds,
                          NestBody body) {
  Operation *loop =
      kind == LoopKind::Parallel
          ? scf::ParallelOp::create(b, bounds.lower, bounds.upper, bounds.steps)
                .getOperation()
          : scf::ForallOp::create(b, getAsOpFoldResult(bounds.lower),
                                  getAsOpFoldResult(bounds.upper),
                                  getAsOpFoldResult(bounds.steps), {},
                                  std::nullopt);
  Block *block = &loop->getRegion(0).front();
  ProgramBuilder::Scope scope(b, block);
  for (auto [iv, trip] : llvm::zip(block->getArguments(), trips))
    b.offer(b.bounded(iv, trip.visited()));
  body(block->getArguments(), {});
}

/// Indices that differ between any two iterations and stay within `shape`.
static AffineMap drawAccessMap(ProgramBuilder &b, ArrayRef<Trip> trips,
                               ArrayRef<int64_t> shape) {
  SmallVector<AffineExpr> indices;
  for (auto [dim, trip, extent] : llvm::enumerate(trips, shape)) {
    AffineExpr index = b.getAffineDimExpr(dim);
    auto [low, high] = trip.visited();
    if (b.choose.chance(10))
      index = (extent - 1) - index;
    else if (b.choose.chance(50))
      index = index + b.choose.between(-low, extent - 1 - high);
    indices.push_back(index);
  }
  return AffineMap::get(trips.size(), 0, indices, b.getContext());
}

static SmallVector<Value> applyEach(ProgramBuilder &b, AffineMap map,
                                    ValueRange ivs) {
  SmallVector<Value> indices;
  for (auto [index, iv] : llvm::zip(map.getResults(), ivs))
    indices.push_back(isa<AffineDimExpr>(index) ? iv
                                                : buildApply(b, index, ivs));
  return indices;
}

/// One nest that changes elements of `target`.
static void buildBufferNest(ProgramBuilder &b, LoopKind kind,
                            ArrayRef<Trip> trips, Value source, Value target) {
  Shape shape = b.shapeOf(target);
  bool isAffine = kind == LoopKind::Affine;
  bool sequential = isAffine || kind == LoopKind::For;
  auto body = [&](ValueRange ivs, ValueRange) -> SmallVector<Value> {
    auto load = [&](Value buffer, AffineMap map) -> Value {
      if (isAffine)
        return affine::AffineLoadOp::create(b, buffer, map, ivs);
      return memref::LoadOp::create(b, buffer, applyEach(b, map, ivs));
    };
    AffineMap written = drawAccessMap(b, trips, shape);
    SmallVector<Value> terms = {load(source, drawAccessMap(b, trips, shape))};
    // Only a sequential loop may read what another iteration writes.
    if (b.choose.chance(45))
      terms.push_back(
          load(target, sequential ? drawAccessMap(b, trips, shape) : written));
    if (b.choose.chance(20))
      terms.push_back(b.choose.pick(ivs));
    Value stored = mix(b, terms, elementTypeOf(target));
    if (isAffine)
      affine::AffineStoreOp::create(b, stored, target, written, ivs);
    else
      memref::StoreOp::create(b, stored, target, applyEach(b, written, ivs));
    return {};
  };
  TripValues bounds = buildBounds(b, trips);
  if (sequential)
    buildSequential(b, isAffine, trips, bounds, {}, {}, body);
  else
    buildParallel(b, kind, trips, bounds, body);
}

void addBufferLoops(ProgramBuilder &b) {
  Value target =
      pickBuffer(b, {.minRank = 1, .maxRank = 3, .maxElements = 192});
  if (b.choose.chance(35))
    target = drawView(b, target, 1);
  Shape shape = b.shapeOf(target);
  Value source = bufferApartFrom(b, target, shape, elementTypeOf(target));
  LoopKind kind =
      b.choose.pick({LoopKind::For, LoopKind::Affine, LoopKind::Affine,
                     LoopKind::Parallel, LoopKind::Parallel, LoopKind::Forall});
  SmallVector<Trip> trips;
  for (int64_t extent : shape)
    trips.push_back(drawTrip(b.choose, extent));
  buildBufferNest(b, kind, trips, source, target);
  // A second nest with the same bounds invites fusion.
  if (b.choose.chance(30))
    buildBufferNest(b, kind, trips, target, source);
}

void addParallelReduction(ProgramBuilder &b) {
  Value buffer = pickBuffer(b, {.minRank = 1, .maxRank = 3});
  Type type = elementTypeOf(buffer);
  SmallVector<Trip> trips;
  for (int64_t extent : b.shapeOf(buffer))
    trips.push_back(drawTrip(b.choose, extent));
  TripValues bounds = buildBounds(b, trips);
  auto loop =
      scf::ParallelOp::create(b, bounds.lower, bounds.upper, bounds.steps,
                              ValueRange(scalarOf(b, type)));
  {
    ProgramBuilder::Scope scope(b, loop.getBody());
    Value term = memref::LoadOp::create(b, buffer, loop.getInductionVars());
    Block &combiner =
        scf::ReduceOp::create(b, term).getReductions().front().front();
    b.setInsertionPointToEnd(&combiner);
    scf::ReduceReturnOp::create(b, combine(b, drawCombiner(b, type),
                                           combiner.getArgument(0),
                                           combiner.getArgument(1)));
  }
  b.offer(loop.getResult(0));
}

void addIf(ProgramBuilder &b) {
  SmallVector<Value> values = pickCarried(b);
  auto op =
      scf::IfOp::create(b, ValueRange(values).getTypes(), drawCondition(b),
                        /*withElseRegion=*/true);
  for (Block *block : {op.thenBlock(), op.elseBlock()}) {
    ProgramBuilder::Scope scope(b, block);
    if (b.choose.chance(b.style.bufferPercent / 3))
      addStore(b);
    scf::YieldOp::create(b,
                         b.choose.chance(25) ? values : updateAll(b, values));
  }
  offerLike(b, op.getResults(), values);
}

void addIndexSwitch(ProgramBuilder &b) {
  SmallVector<Value> values = pickCarried(b);
  Shape cases = b.choose.subset(4, b.choose.between(1, 2));
  auto op = scf::IndexSwitchOp::create(b, ValueRange(values).getTypes(),
                                       indexUpTo(b, 3), cases, cases.size());
  for (Region &region : op->getRegions()) {
    ProgramBuilder::Scope scope(b, &region.emplaceBlock());
    scf::YieldOp::create(b,
                         b.choose.chance(40) ? values : updateAll(b, values));
  }
  offerLike(b, op.getResults(), values);
}

void addWhile(ProgramBuilder &b) {
  SmallVector<Value> values = pickCarried(b);
  Trip trip = drawTrip(b.choose, b.choose.between(1, 6));
  TripValues bounds = buildBounds(b, trip);
  Interval counted = {trip.lower, trip.upper + trip.step};
  SmallVector<Value> inits = values;
  inits.push_back(bounds.lower[0]);
  auto op = scf::WhileOp::create(b, ValueRange(inits).getTypes(), inits,
                                 nullptr, nullptr);
  {
    ProgramBuilder::Scope scope(b, op.getBeforeBody());
    Value goesOn =
        arith::CmpIOp::create(b, arith::CmpIPredicate::slt,
                              op.getBeforeArguments().back(), bounds.upper[0]);
    scf::ConditionOp::create(b, goesOn, op.getBeforeArguments());
  }
  {
    ProgramBuilder::Scope scope(b, op.getAfterBody());
    Value counter = b.bounded(op.getAfterArguments().back(), trip.visited());
    b.offer(counter);
    offerLike(b, op.getAfterArguments(), values);
    SmallVector<Value> next = updateAll(b, op.getAfterArguments().drop_back());
    next.push_back(arith::AddIOp::create(b, counter, bounds.steps[0]));
    scf::YieldOp::create(b, next);
  }
  if (b.choose.chance(30))
    b.offer(b.bounded(op.getResults().back(), counted));
  offerLike(b, op.getResults(), values);
}

} // namespace shapefuzz
