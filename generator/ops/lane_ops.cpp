// Launches whose threads exchange values without going through memory of the
// program's own.

#include "generator/ops/arithmetic.h"
#include "generator/ops/buffers.h"
#include "generator/ops/launches.h"
#include "generator/ops/ops.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace shapefuzz {

using namespace mlir;

namespace {

using holds::kWaveLanes;

gpu::AllReduceOperation drawOperation(ProgramBuilder &b, Type type) {
  using enum gpu::AllReduceOperation;
  return getElementTypeOrSelf(type).isInteger()
             ? b.choose.pick(
                   {ADD, MUL, MINSI, MINUI, MAXSI, MAXUI, AND, OR, XOR})
             : b.choose.pick({ADD, MINIMUMF, MAXIMUMF, MINNUMF, MAXNUMF});
}

Value reduceOverLanes(ProgramBuilder &b, Value own) {
  std::optional<uint32_t> size;
  uint32_t stride = 1;
  if (b.choose.chance(60)) {
    size = 1U << b.choose.between(0, 6);
    if (b.choose.chance(25))
      stride <<= b.choose.between(0, llvm::Log2_32(kWaveLanes / *size));
  }
  gpu::AllReduceOperation operation = drawOperation(b, own.getType());
  return gpu::SubgroupReduceOp::create(
      b, own, operation, /*uniform=*/b.choose.chance(50), size, stride);
}

Value shuffle(ProgramBuilder &b, Value own) {
  using enum gpu::ShuffleMode;
  gpu::ShuffleMode mode = b.choose.pick({XOR, XOR, XOR, UP, DOWN, IDX});
  int32_t offset = b.choose.chance(60) ? 1 << b.choose.between(0, 5)
                                       : b.choose.below(kWaveLanes + 4);
  auto other = gpu::ShuffleOp::create(b, own, offset, kWaveLanes, mode);
  return arith::SelectOp::create(b, other.getValid(), other.getShuffleResult(),
                                 own);
}

Value drawId(ProgramBuilder &b) {
  switch (b.choose.below(3)) {
  case 0:
    return gpu::GlobalIdOp::create(
        b, b.choose.pick({gpu::Dimension::x, gpu::Dimension::y}));
  case 1:
    return gpu::SubgroupIdOp::create(b, IntegerAttr());
  default:
    return gpu::LaneIdOp::create(b, IntegerAttr());
  }
}

} // namespace

void addAllReduce(ProgramBuilder &b) {
  int64_t blocks = b.choose.between(1, 2);
  Shape threads = {b.choose.pick({4, 32, 7, 33, 64, 80})};
  if (threads.front() < 8 && b.choose.chance(50))
    threads.append({b.choose.between(1, 5), b.choose.between(1, 3)});
  Type type = b.choose.chance(30) ? b.getF32Type() : Type(b.getI32Type());
  Value source = addBuffer(b, {blocks, product(threads)}, type);
  Value target = addBuffer(b, {blocks, product(threads)}, type);
  gpu::LaunchOp launch = buildLaunch(b, blocks, threads);
  ProgramBuilder::Scope scope(b, &launch.getBody().front());
  auto [x, y, z] = launch.getThreadIds();
  Value place[] = {launch.getBlockIds().x, buildRank(b, {x, y, z}, threads)};
  Value value = loadFrom(b, source, place);
  for (int count = b.choose.pick({1, 1, 2}); count > 0; --count) {
    auto operation =
        b.getAttr<gpu::AllReduceOperationAttr>(drawOperation(b, type));
    Value total = gpu::AllReduceOp::create(b, value, operation,
                                           /*uniform=*/!b.choose.chance(20));
    value = combine(b, drawCombiner(b, type), total, value);
  }
  storeTo(b, value, target, place);
  gpu::TerminatorOp::create(b);
}

void addLaneExchange(ProgramBuilder &b) {
  int64_t width = b.choose.pick({kWaveLanes, kWaveLanes, 16, 4});
  Shape threads = {width, kWaveLanes / width, b.choose.chance(15) ? 2 : 1};
  Shape shape = {product(threads)};
  if (b.choose.chance(35))
    shape.push_back(b.choose.between(1, 5));
  Type element = b.drawElementType();
  Value source = addBuffer(b, shape, element);
  Value target = addBuffer(b, shape, element);
  gpu::LaunchOp launch = buildLaunch(b, {}, threads);
  ProgramBuilder::Scope scope(b, &launch.getBody().front());
  auto [x, y, z] = launch.getThreadIds();
  Value rank = buildRank(b, {x, y, z}, threads);
  Value value = loadFrom(b, source, rank);
  if (shape.size() == 1 && b.choose.chance(25))
    value = combine(b, Combiner::Add, value, convert(b, drawId(b), element));
  for (int count = b.choose.pick({1, 1, 2}); count > 0; --count)
    value =
        b.choose.pick({reduceOverLanes, reduceOverLanes, shuffle})(b, value);
  storeTo(b, value, target, rank);
  gpu::TerminatorOp::create(b);
}

void addDirectLoad(ProgramBuilder &b) {
  Type word = b.getI32Type();
  Value buffer = addBuffer(b, b.drawShape({.minRank = 1, .maxRank = 3}), word);
  Value source = drawView(b, buffer, 1);
  Value target = addBuffer(b, kWaveLanes, word);
  int64_t start = b.choose.between(0, 4);
  gpu::LaunchOp launch = buildLaunch(b, {}, kWaveLanes);
  Value shared = addWorkgroupBuffer(b, launch, start + kWaveLanes, word);
  ProgramBuilder::Scope scope(b, &launch.getBody().front());
  Value lane = launch.getThreadIds().x;
  SmallVector<Value> indices;
  for (int64_t size : b.shapeOf(source))
    indices.push_back(drawNeighbour(b, lane, size));
  Value part = memref::SubViewOp::create(b, shared, ArrayRef(start),
                                         ArrayRef<int64_t>(kWaveLanes),
                                         ArrayRef<int64_t>(1));
  amdgpu::GatherToLDSOp::create(b, source, indices, part, b.indexConstant(0),
                                TypeAttr::get(word));
  amdgpu::LDSBarrierOp::create(b);
  storeTo(b, loadFrom(b, part, lane), target, lane);
  gpu::TerminatorOp::create(b);
}

} // namespace shapefuzz
