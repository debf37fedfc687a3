// Ops at which the threads of a subgroup or a workgroup meet.

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/views.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// Meeting is all that it does.
template <typename Op>
void barrier(Lanes, Op) {}

/// Gives `to` the first operand of lane `from`, or poison if that lane is not
/// there. A second result says whether `from` is a lane at all.
void receive(const Execution &to, Lanes lanes, std::optional<int64_t> from) {
  const Slot &value = to.instruction.operands.front();
  const Execution *source =
      from && *from >= 0 && *from < std::ssize(lanes) ? lanes[*from] : nullptr;
  if (source)
    to.set(source->asShaped(value.value));
  else
    to.set(to.create(value.type, value.staticSizes.value_or(Indices()),
                     Scalar::poison()));
  if (to.instruction.results.size() > 1)
    to.scalar(to.result(1)) = Scalar::ofInteger(from.has_value());
}

int64_t shuffleSource(gpu::ShuffleMode mode, int64_t lane, int64_t offset) {
  switch (mode) {
  case gpu::ShuffleMode::XOR:
    return lane ^ offset;
  case gpu::ShuffleMode::UP:
    return lane - offset;
  case gpu::ShuffleMode::DOWN:
    return lane + offset;
  case gpu::ShuffleMode::IDX:
    break;
  }
  return offset;
}

void shuffle(Lanes lanes, gpu::ShuffleOp op) {
  int64_t width = firstOf(lanes).index(op.getWidth());
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    if (!lane)
      continue;
    if (lane->index(op.getWidth()) != width)
      return lane->undefined("its width differs between lanes");
    int64_t from =
        shuffleSource(op.getMode(), number, lane->index(op.getOffset()));
    bool isValid = std::cmp_less(number, width) && from >= 0 && from < width;
    receive(*lane, lanes, isValid ? std::optional(from) : std::nullopt);
  }
}

void rotate(Lanes lanes, gpu::RotateOp op) {
  size_t width = op.getWidth();
  for (auto [number, lane] : llvm::enumerate(lanes))
    if (lane)
      receive(*lane, lanes,
              number < width ? std::optional((number + op.getOffset()) % width)
                             : std::nullopt);
}

void broadcast(Lanes lanes, gpu::SubgroupBroadcastOp op) {
  const Execution &first = firstOf(lanes);
  std::optional<int64_t> from = llvm::find(lanes, &first) - lanes.begin();
  if (op.getLane()) {
    from = first.index(op.getLane());
    for (const Execution *lane : lanes)
      if (lane && lane->index(op.getLane()) != from)
        from.reset();
  }
  for (const Execution *lane : lanes)
    if (lane)
      receive(*lane, lanes, from);
}

CombiningKind kindOf(gpu::AllReduceOperation operation) {
  return *vector::symbolizeCombiningKind(stringifyEnum(operation));
}

/// Gives each member the reduction of `value` over them all.
void reduceOver(
    Lanes members, Value value,
    llvm::function_ref<Scalar(const Scalar &, const Scalar &)> combineTwo) {
  if (members.empty())
    return;
  Shaped totals =
      members.front()->materialize(members.front()->asShaped(value));
  for (const Execution *member : members.drop_front()) {
    Shaped terms = member->asShaped(value);
    for (int64_t i = 0; i < totals.count(); ++i)
      totals[i] = combineTwo(totals[i], terms[i]);
  }
  for (const Execution *member : members)
    member->set(totals);
}

void subgroupReduce(Lanes lanes, gpu::SubgroupReduceOp op) {
  const Execution &first = firstOf(lanes);
  size_t size = op.getClusterSize().value_or(lanes.size());
  size_t stride = op.getClusterStride();
  if (size * stride > lanes.size())
    return first.undefined("its clusters do not fit in a subgroup");
  CombiningKind kind = kindOf(op.getOp());
  for (size_t start = 0; start < lanes.size(); ++start) {
    if (start / stride % size != 0)
      continue;
    llvm::SmallVector<const Execution *, 64> cluster;
    for (size_t i = 0; i < size; ++i)
      if (start + i * stride < lanes.size() && lanes[start + i * stride])
        cluster.push_back(lanes[start + i * stride]);
    reduceOver(cluster, op.getValue(), [&](const Scalar &a, const Scalar &b) {
      return combine(kind, a, b, first.result().type);
    });
  }
}

void allReduce(Lanes threads, gpu::AllReduceOp op) {
  const Execution &first = *threads.front();
  reduceOver(threads, op.getValue(), [&](const Scalar &a, const Scalar &b) {
    return op.getOp() ? combine(kindOf(*op.getOp()), a, b, first.result().type)
                      : first.apply({a, b});
  });
}

/// The part of a whole vector that one lane holds. Lanes are numbered in
/// row-major order over the dimensions that are split.
Shaped partOf(const Execution &at, const Shaped &whole, Indices partSizes,
              int64_t lane) {
  Shape offsets(whole.rank());
  for (size_t dim = whole.rank(); dim-- > 0;) {
    int64_t parts = whole.sizes[dim] / partSizes[dim];
    offsets[dim] = lane % parts * partSizes[dim];
    lane /= parts;
  }
  return slice(at, whole, offsets, partSizes);
}

bool isSplit(const Slot &whole, const Slot &part) {
  return whole.value.getType() != part.value.getType();
}

void warpExecuteOnLane0(Lanes all, gpu::WarpExecuteOnLane0Op op) {
  Lanes lanes = all.take_front(op.getWarpSize());
  if (op.getWarpSize() != all.size() || llvm::is_contained(lanes, nullptr))
    return firstOf(all).unsupported("its warp is not one whole subgroup");
  const Execution &leader = *lanes.front();
  for (auto [number, lane] : llvm::enumerate(lanes))
    if (std::cmp_not_equal(lane->index(op.getLaneid()), number))
      return lane->unsupported("its lane id is not the lane's own");

  for (auto [whole, part] :
       llvm::zip(leader.arguments(), leader.slots(op.getArgs()))) {
    Datum value;
    if (isSplit(whole, part)) {
      value.shaped = leader.create(whole.type, *whole.staticSizes);
      for (auto [number, lane] : llvm::enumerate(lanes))
        leader.copy(lane->shaped(part),
                    partOf(leader, value.shaped, *part.staticSizes, number));
    } else {
      value = leader.take(part);
    }
    leader.bind(whole, {value});
  }
  Data yielded = leader.runAndYield();
  for (auto [whole, part] : llvm::zip(yielded, leader.instruction.results))
    for (auto [number, lane] : llvm::enumerate(lanes)) {
      Datum value = whole;
      if (isa<VectorType>(part.value.getType()))
        value.shaped = lane->materialize(
            partOf(*lane, whole.shaped, *part.staticSizes, number));
      lane->bind(part, {value});
    }
}

} // namespace

void addSubgroupOps(OpTable &table) {
  table.addCollective<barrier<gpu::BarrierOp>, barrier<amdgpu::LDSBarrierOp>,
                      allReduce>(Scope::Workgroup);
  table.addCollective<shuffle, rotate, broadcast, subgroupReduce,
                      warpExecuteOnLane0>(Scope::Subgroup);
}

} // namespace shapefuzz::interpreter
