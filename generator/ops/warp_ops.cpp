#include "generator/ops/launches.h"
#include "generator/ops/ops.h"

#include <numeric>

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr int64_t kLanes = 32;

/// What each lane gets of `whole`: mostly a part of the innermost dims that the
/// lanes divide, and otherwise all of it.
Type drawShare(ProgramBuilder &b, Value whole) {
  auto type = dyn_cast<VectorType>(whole.getType());
  if (!type || b.choose.chance(10))
    return whole.getType();
  Shape shape(type.getShape());
  int64_t lanes = kLanes;
  for (int64_t &size : llvm::reverse(shape))
    if (int64_t parts = std::gcd(size, lanes);
        !b.choose.chance(parts == lanes ? 15 : 50)) {
      size /= parts;
      lanes /= parts;
    }
  return lanes == 1 ? VectorType::get(shape, type.getElementType()) : type;
}

/// Gives the values to yield.
SmallVector<Value> fillWarp(ProgramBuilder &b) {
  Shape shape = b.drawShape({.minRank = 1, .maxRank = 3, .maxElements = 4});
  int64_t outer = b.choose.pick({1, 1, 1, 1, 32, 2, 4});
  shape.front() *= outer;
  shape.back() *= kLanes / outer;
  Value source = addBuffer(b, shape, b.drawElementType());
  SmallVector<Value> made = {loadFrom(b, source, {})};
  b.offer(made.back());
  for (int64_t count = b.choose.between(0, 3); count > 0; --count) {
    b.choose.pick({addVectorArithmetic, addVectorArithmetic, addVectorTranspose,
                   addVectorShapeCast, addVectorBroadcast, addVectorExtract,
                   addVectorInsert, addVectorExtractSlice, addVectorInsertSlice,
                   addVectorReduction})(b);
    made.push_back(b.latest());
  }
  if (Value written = b.choose.pick(made); b.choose.chance(30))
    storeTo(b, written,
            written.getType() == made.front().getType() && b.choose.chance(50)
                ? source
                : addBuffer(b, b.shapeOf(written), elementTypeOf(written)),
            {});
  if (b.choose.chance(30))
    return {made.back(), b.choose.pick(made)};
  return {made.back()};
}

} // namespace

void addWarp(ProgramBuilder &b) {
  gpu::LaunchOp launch = buildLaunch(b, {}, kLanes);
  ProgramBuilder::Scope ofLaunch(b, &launch.getBody().front());
  Value lane = launch.getThreadIds().x;
  // The results' types are known only once the region is.
  auto draft = gpu::WarpExecuteOnLane0Op::create(b, TypeRange(), lane, kLanes);
  SmallVector<Type> shares;
  {
    ProgramBuilder::Scope ofWarp(b, draft.getBody());
    SmallVector<Value> yielded = fillWarp(b);
    for (Value whole : yielded)
      shares.push_back(drawShare(b, whole));
    gpu::YieldOp::create(b, yielded);
  }
  auto warp = gpu::WarpExecuteOnLane0Op::create(b, shares, lane, kLanes);
  warp.getWarpRegion().takeBody(draft.getWarpRegion());
  draft.erase();
  for (Value share : warp.getResults()) {
    Shape shape = b.shapeOf(share);
    shape.insert(shape.begin(), kLanes);
    storeTo(b, share, addBuffer(b, shape, elementTypeOf(share)), lane);
  }
  gpu::TerminatorOp::create(b);
}

} // namespace shapefuzz
