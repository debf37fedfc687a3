// Barriers, and ops that the threads of a subgroup or a workgroup compute
// together.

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
  table.addCollective<subgroupReduce, warpExecuteOnLane0>(Scope::Subgroup);
  table.addCollective("rocdl.wave.barrier", [](Lanes) {}, Scope::Lockstep);
}

} // namespace shapefuzz::interpreter
