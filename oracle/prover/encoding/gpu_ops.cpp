#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/prover/encoding/encoder.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

/// The largest size of a block or a grid along one axis.
constexpr Int kMaxLaunchSize = (Int{1} << 32) - 1;
constexpr Int kMaxSubgroupSize = 128;

Value along(gpu::KernelDim3 values, gpu::Dimension axis) {
  return std::array{values.x, values.y, values.z}[static_cast<size_t>(axis)];
}

/// The threads of a block, or the blocks of a grid.
struct Level {
  const char *idName;
  const char *sizeName;
  const char *knownSizes;
  gpu::KernelDim3 (gpu::LaunchOp::*ids)();
  gpu::KernelDim3 (gpu::LaunchOp::*sizes)();
};

constexpr Level kThreads{"thread_id", "block_dim", "gpu.known_block_size",
                         &gpu::LaunchOp::getThreadIds,
                         &gpu::LaunchOp::getBlockSize};
constexpr Level kBlocks{"block_id", "grid_dim", "gpu.known_grid_size",
                        &gpu::LaunchOp::getBlockIds,
                        &gpu::LaunchOp::getGridSize};

std::string nameOf(const char *name, gpu::Dimension axis) {
  return ("gpu." + Twine(name) + " " + stringifyDimension(axis)).str();
}

Term sizeOf(Encoder &encoder, Operation *op, const Level &level,
            gpu::Dimension axis) {
  if (auto launch = op->getParentOfType<gpu::LaunchOp>())
    return encoder.index(along((launch.*level.sizes)(), axis));
  auto known = op->getParentOfType<FunctionOpInterface>()
                   ->getAttrOfType<DenseI32ArrayAttr>(level.knownSizes);
  if (known && known.size() == 3)
    return encoder.number(known[static_cast<size_t>(axis)]);
  return encoder.words.namedVariable(nameOf(level.sizeName, axis),
                                     {1, kMaxLaunchSize});
}

Term idOf(Encoder &encoder, Operation *op, const Level &level,
          gpu::Dimension axis) {
  if (auto launch = op->getParentOfType<gpu::LaunchOp>())
    return encoder.index(along((launch.*level.ids)(), axis));
  Term id = encoder.words.namedVariable(nameOf(level.idName, axis),
                                        {0, kMaxLaunchSize - 1});
  encoder.assume(id < sizeOf(encoder, op, level, axis),
                 "Each GPU id is below the size of its block or grid.");
  return id;
}

/// `largest` is what `upper_bound` may not be less than.
template <typename Op>
void defineBounded(Encoder &encoder, Op op, Term value, Term largest) {
  if (std::optional<APInt> bound = op.getUpperBound())
    encoder.require(largest <= encoder.number(bound->getSExtValue()),
                    "its upper bound is exceeded");
  encoder.defineScalar(op, Scalar::of(value));
}

template <typename Op, const Level &TheLevel>
void encodeId(Encoder &encoder, Op op) {
  Term id = idOf(encoder, op, TheLevel, op.getDimension());
  defineBounded(encoder, op, id, id + 1);
}

template <typename Op, const Level &TheLevel>
void encodeSize(Encoder &encoder, Op op) {
  Term size = sizeOf(encoder, op, TheLevel, op.getDimension());
  defineBounded(encoder, op, size, size);
}

void encodeGlobalId(Encoder &encoder, gpu::GlobalIdOp op) {
  gpu::Dimension axis = op.getDimension();
  Term id =
      idOf(encoder, op, kBlocks, axis) * sizeOf(encoder, op, kThreads, axis) +
      idOf(encoder, op, kThreads, axis);
  defineBounded(encoder, op, id, id + 1);
}

void encodeLaneId(Encoder &encoder, gpu::LaneIdOp op) {
  Term id =
      encoder.words.namedVariable("gpu.lane_id", {0, kMaxSubgroupSize - 1});
  defineBounded(encoder, op, id, id + 1);
}

} // namespace

void addGpuOps(OpRules &rules) {
  rules.add(encodeId<gpu::ThreadIdOp, kThreads>);
  rules.add(encodeId<gpu::BlockIdOp, kBlocks>);
  rules.add(encodeSize<gpu::BlockDimOp, kThreads>);
  rules.add(encodeSize<gpu::GridDimOp, kBlocks>);
  rules.add(encodeGlobalId);
  rules.add(encodeLaneId);
}

} // namespace shapefuzz::encoding
