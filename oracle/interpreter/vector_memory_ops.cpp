// Vector ops that read and write tensors and memrefs. A lane that is masked off
// touches nothing, so its indices may be anything.

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"
#include "llvm/Support/SaveAndRestore.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using namespace mlir::vector;

namespace {

bool isAllOff(const Shaped *mask) {
  return mask && llvm::all_of(mask->buffer->elements, [](const Scalar &lane) {
           return lane.isDefined() && lane.bits == 0;
         });
}

/// How the dimensions of a transferred vector lie in the source.
struct TransferPlan {
  explicit TransferPlan(VectorTransferOpInterface op)
      : sizes(op.getVectorType().getShape()), inBounds(op.getInBoundsValues()),
        maskStrides(sizes.size(), 0) {
    for (AffineExpr result : op.getPermutationMap().getResults()) {
      auto dim = dyn_cast<AffineDimExpr>(result);
      sourceDims.push_back(dim ? dim.getPosition() : kBroadcast);
    }
    // The mask has the source's order of dimensions, and no broadcast ones.
    int64_t stride = 1;
    for (int64_t dim = op.getShapedType().getRank(); dim-- > 0;) {
      size_t i = llvm::find(sourceDims, dim) - sourceDims.begin();
      if (i < sizes.size())
        maskStrides[i] = std::exchange(stride, stride * sizes[i]);
    }
  }

  static constexpr int64_t kBroadcast = -1;
  Shape sizes;
  llvm::SmallVector<bool> inBounds;
  Shape maskStrides;
  Shape sourceDims;
};

/// Calls `visit` with the position in the vector and the indices in `source` of
/// each lane that is neither masked off nor past an end that it may pass.
template <typename Op, typename Visit>
void forEachTransferred(const Execution &at, Op op, const Shaped &source,
                        Visit visit) {
  const TransferPlan &plan = at.cached([&] { return TransferPlan(op); });
  // A lane must be on in the op's own mask, and in that of a `vector.mask`.
  const Shaped *masks[] = {at.frame.mask,
                           op.getMask() ? &at.shaped(op.getMask()) : nullptr};
  if (op.getVectorType().getElementType() !=
      op.getShapedType().getElementType())
    return at.unsupported("it changes the element type");
  if (at.machine.options.isOriginal)
    for (auto [dim, index] : llvm::enumerate(at.indices(op.getIndices())))
      if (!llvm::is_contained(plan.sourceDims, static_cast<int64_t>(dim)) &&
          (index < 0 || index >= source.sizes[dim]))
        return at.undefined(
            "the index of a dimension that the vector lacks is out of bounds");
  if (llvm::any_of(masks, isAllOff))
    return;
  Shape start = at.indices(op.getIndices());
  Shape indices = start;
  int64_t position = -1;
  at.forEachIndex(plan.sizes, [&](const Shape &lane) {
    ++position;
    int64_t inMask = 0;
    bool isLeftOut = false;
    bool breaksPromise = false;
    for (auto [i, dim] : llvm::enumerate(plan.sourceDims)) {
      if (dim == TransferPlan::kBroadcast)
        continue;
      bool overflows = llvm::AddOverflow(start[dim], lane[i], indices[dim]);
      if (overflows || indices[dim] >= source.sizes[dim])
        (plan.inBounds[i] ? breaksPromise : isLeftOut) = true;
      inMask += lane[i] * plan.maskStrides[i];
    }
    if (isLeftOut && !(breaksPromise && at.machine.options.isOriginal))
      return;
    if (llvm::all_of(masks, [&](const Shaped *mask) {
          return !mask || at.known(at.load(*mask->buffer, inMask));
        }))
      visit(position, indices);
  });
}

void transferRead(Execution &at, TransferReadOp op) {
  const Shaped &source = at.shaped(op.getBase());
  Shaped result = at.create(source.type(), op.getVectorType().getShape(),
                            at.scalar(op.getPadding()));
  bool isChecked = mayReadOutside(at, op.getBase());
  forEachTransferred(at, op, source, [&](int64_t position, Indices indices) {
    result[position] = isChecked && !source.contains(indices)
                           ? Scalar::poison()
                           : at.read(source, indices);
  });
  at.set(std::move(result));
}

void transferWrite(Execution &at, TransferWriteOp op) {
  const Shaped &vector = at.shaped(op.getValueToStore());
  Shaped target = at.destination(op.getBase());
  forEachTransferred(at, op, target, [&](int64_t position, Indices indices) {
    at.write(target, indices, vector[position]);
  });
  at.setUpdated(std::move(target));
}

bool staysInRow(const Execution &at) {
  return at.machine.options.isOriginal || at.machine.options.checksRows;
}

/// The position in the buffer of a lane of a plain load or store, or nothing if
/// it is out of bounds. Lowerings count on a row running on into the next.
std::optional<int64_t> positionOfLane(const Execution &at, const Shaped &memory,
                                      Indices start, Indices lane) {
  Shape indices(start);
  // A memref has one element along a dimension that it lacks.
  if (lane.size() > start.size() &&
      llvm::any_of(lane.drop_back(start.size()),
                   [](int64_t step) { return step != 0; }))
    return std::nullopt;
  for (auto [index, step] :
       llvm::zip(llvm::reverse(indices), llvm::reverse(lane)))
    llvm::AddOverflow(index, step, index);
  if (memory.contains(indices))
    return memory.positionOf(indices);
  if (staysInRow(at) || indices.empty() || memory.empty() ||
      indices.back() < 0 || !memory.contains(Indices(indices).drop_back()))
    return std::nullopt;
  for (size_t dim = indices.size() - 1; dim > 0 && !memory.contains(indices);
       --dim) {
    if (memory.sizes[dim - 1] != 1 &&
        memory.strides[dim - 1] != memory.strides[dim] * memory.sizes[dim])
      return std::nullopt;
    indices[dim - 1] += indices[dim] / memory.sizes[dim];
    indices[dim] %= memory.sizes[dim];
  }
  return memory.contains(indices) ? std::optional(memory.positionOf(indices))
                                  : std::nullopt;
}

int64_t requireLane(const Execution &at, const Shaped &memory, Indices start,
                    Indices lane) {
  std::optional<int64_t> position = positionOfLane(at, memory, start, lane);
  if (!position)
    at.undefined("lane " + formatIndices(lane) + " from the index " +
                 formatIndices(start) + " is out of bounds for the sizes " +
                 formatIndices(memory.sizes));
  return position.value_or(0);
}

/// The indices of the first scalar, also in a memref of vectors.
Shape firstScalar(const Shaped &memory, Indices indices) {
  Shape start(indices);
  start.resize(memory.rank());
  return start;
}

void load(Execution &at, LoadOp op) {
  checkAlignment(at, at.shaped(op.getBase()), at.indices(op.getIndices()));
  loadVector(at, at.shaped(op.getBase()), at.indices(op.getIndices()));
}

void store(Execution &at, StoreOp op) {
  checkAlignment(at, at.shaped(op.getBase()), at.indices(op.getIndices()));
  storeVector(at, at.shaped(op.getValueToStore()), at.shaped(op.getBase()),
              at.indices(op.getIndices()));
}

/// The position in the buffer of the element `offset` places after `start`. In
/// a compiled program it may be in another row: the vectorizer gathers as from
/// a flattened tensor.
int64_t indexedLane(const Execution &at, const Shaped &memory, Indices start,
                    int64_t offset) {
  if (staysInRow(at)) {
    Shape indices(start);
    if (!indices.empty())
      llvm::AddOverflow(indices.back(), offset, indices.back());
    at.checkBounds(memory, indices);
  }
  Shaped flattened = {nullptr, offset, {}, rowMajorStrides(memory.sizes)};
  int64_t flat = flattened.positionOf(start);
  if (flat >= 0 && flat < memory.count())
    return memory.positionOf(coordinatesOf(flat, memory.sizes));
  at.undefined("the offset " + llvm::Twine(offset) + " from the index " +
               formatIndices(start) + " is out of bounds for the sizes " +
               formatIndices(memory.sizes));
  return 0;
}

/// Where each lane of a masked access goes, from its base indices.
enum class Spread { Adjacent, Packed, Indexed };

/// Calls `visit` with the positions in the vector and in the buffer of each
/// lane that is on.
template <Spread How, typename Op, typename Visit>
void forEachActive(const Execution &at, Op op, const Shaped &memory,
                   Visit visit) {
  const Shaped &mask = at.shaped(op.getMask());
  if (isAllOff(&mask) || isAllOff(at.frame.mask))
    return;
  if constexpr (How != Spread::Indexed)
    checkAlignment(at, memory, at.indices(op.getIndices()));
  int64_t activeCount = 0;
  at.forEachIndex(mask.sizes, [&](const Shape &lane) {
    if ((at.frame.mask && !at.known(at.read(*at.frame.mask, lane))) ||
        !at.known(mask.at(lane)))
      return;
    int64_t position = 0;
    if constexpr (How == Spread::Indexed) {
      const Shaped &offsets = at.shaped(op.getIndices());
      position = indexedLane(at, memory, at.indices(op.getOffsets()),
                             at.known(offsets.at(lane), offsets.type().width));
      if (isa<MemRefType>(op.getBase().getType()))
        checkAlignment(at, memory, position);
    } else {
      position = requireLane(at, memory, at.indices(op.getIndices()),
                             How == Spread::Packed ? Indices(activeCount)
                                                   : Indices(lane));
    }
    ++activeCount;
    visit(mask.positionOf(lane), position);
  });
}

template <typename Op, Spread How>
void maskedLoad(Execution &at, Op op) {
  const Shaped &memory = at.shaped(op.getBase());
  Shaped result = at.destination(op.getPassThru());
  forEachActive<How>(at, op, memory, [&](int64_t lane, int64_t position) {
    result[lane] = at.load(*memory.buffer, position);
  });
  at.set(std::move(result));
}

template <typename Op, Spread How>
void maskedStore(Execution &at, Op op) {
  const Shaped &vector = at.shaped(op.getValueToStore());
  Shaped memory = at.destination(op.getBase());
  llvm::SmallDenseMap<int64_t, uint64_t> written;
  forEachActive<How>(at, op, memory, [&](int64_t lane, int64_t position) {
    if constexpr (How == Spread::Indexed) {
      auto [earlier, isFirst] =
          written.try_emplace(position, vector[lane].bits);
      if (earlier->second != vector[lane].bits)
        at.undefined("two lanes write different values to one element");
      else if (!isFirst && at.machine.options.isOriginal)
        at.undefined("two lanes write to one element");
    }
    at.store(*memory.buffer, position, vector[lane]);
  });
  at.setUpdated(std::move(memory));
}

void mask(Execution &at, MaskOp op) {
  Operation *masked = op.getMaskableOp();
  if (masked &&
      !isa<TransferReadOp, TransferWriteOp, GatherOp, ReductionOp,
           MultiDimReductionOp, ContractionOp, OuterProductOp>(masked))
    return at.unsupported("it masks " + masked->getName().getStringRef());
  const Shaped &lanes = at.shaped(op.getMask());
  llvm::SaveAndRestore inner(at.frame.mask, &lanes);
  at.bind(at.instruction.results, at.runAndYield());
  if (!op.getPassthru() || op.getNumResults() != 1 || at.failed())
    return;
  Shaped result = at.shaped(at.result());
  const Shaped &passthru = at.shaped(op.getPassthru());
  Shaped byLane = lanes;
  if (auto read = dyn_cast_if_present<TransferReadOp>(masked))
    byLane.strides = TransferPlan(read).maskStrides;
  else if (lanes.sizes != result.sizes || lanes.sizes != passthru.sizes)
    return at.unsupported("its mask and its result differ in shape");
  at.generate(result.sizes, [&](const Shape &lane) {
    const Scalar &isOn = byLane.at(lane);
    return dependingOn(
        isOn, [&] { return (isOn.bits ? result : passthru).at(lane); });
  });
}

} // namespace

void loadVector(const Execution &at, const Shaped &memref, Indices indices) {
  Shape start = firstScalar(memref, indices);
  // The op permits lanes out of bounds, and promises nothing about them.
  at.generate(*at.result().staticSizes, [&](const Shape &lane) {
    std::optional<int64_t> position = positionOfLane(at, memref, start, lane);
    if (at.machine.options.checksVectorLoads)
      position = requireLane(at, memref, start, lane);
    return position ? at.load(*memref.buffer, *position) : Scalar::poison();
  });
}

void storeVector(const Execution &at, const Shaped &vector,
                 const Shaped &memref, Indices indices) {
  Shape start = firstScalar(memref, indices);
  at.forEachIndex(vector.sizes, [&](const Shape &lane) {
    at.store(*memref.buffer, requireLane(at, memref, start, lane),
             vector.at(lane));
  });
}

void addVectorMemoryOps(OpTable &table) {
  table.add<transferRead, transferWrite, load, store,
            maskedLoad<MaskedLoadOp, Spread::Adjacent>,
            maskedStore<MaskedStoreOp, Spread::Adjacent>,
            maskedLoad<ExpandLoadOp, Spread::Packed>,
            maskedStore<CompressStoreOp, Spread::Packed>,
            maskedLoad<GatherOp, Spread::Indexed>,
            maskedStore<ScatterOp, Spread::Indexed>, mask>();
  table.addInert({"vector.yield"});
  table.allowVectorElements({"vector.load", "vector.store"});
}

} // namespace shapefuzz::interpreter
