// Ops that move values between the lanes of a subgroup. AMD's own follow its
// manuals for CDNA and RDNA.

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

constexpr int64_t kRow = 16;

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

/// It may be outside the subgroup.
int64_t dppSource(amdgpu::DPPOp op, int64_t lane, int64_t laneCount) {
  using enum amdgpu::DPPPerm;
  auto shift = dyn_cast_if_present<IntegerAttr>(op.getPermArgumentAttr());
  int64_t column = lane % kRow;
  auto inRow = [&](int64_t to) {
    return to >= 0 && to < kRow ? lane - column + to : -1;
  };
  switch (op.getKind()) {
  case quad_perm:
    return lane - lane % 4 +
           cast<IntegerAttr>(
               cast<ArrayAttr>(op.getPermArgumentAttr())[lane % 4])
               .getInt();
  case row_shl:
    return inRow(column + shift.getInt());
  case row_shr:
    return inRow(column - shift.getInt());
  case row_ror:
    return inRow(llvm::mod(column - shift.getInt(), kRow));
  case wave_shl:
    return lane + 1;
  case wave_shr:
    return lane - 1;
  case wave_rol:
    return (lane + 1) % laneCount;
  case wave_ror:
    return llvm::mod(lane - 1, laneCount);
  case row_mirror:
    return lane ^ 15;
  case row_half_mirror:
    return lane ^ 7;
  case row_bcast_15:
    return lane - column - 1;
  case row_bcast_31:
    return lane / 32 * 32 - 1;
  }
  llvm_unreachable("not a kind of DPP");
}

void dpp(Lanes lanes, amdgpu::DPPOp op) {
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    if (!lane)
      continue;
    int64_t from = dppSource(op, number, lanes.size());
    const Execution *source =
        from >= 0 && from < std::ssize(lanes) ? lanes[from] : nullptr;
    bool isEnabled = (op.getRowMask() >> (number / kRow)) &
                     (op.getBankMask() >> (number / 4 % 4)) & 1;
    Shaped old = lane->asShaped(op.getOld());
    if (isEnabled && source)
      lane->set(source->asShaped(op.getSrc()));
    else if (isEnabled && op.getBoundCtrl())
      lane->set(lane->create(old.type(), old.sizes, Scalar()));
    else
      lane->set(std::move(old));
  }
}

void readLane(Lanes lanes) {
  for (const Execution *lane : lanes)
    if (lane)
      receive(*lane, lanes, lane->index(lane->instruction.op->getOperand(1)));
}

/// The operands are the old value, the source, and two words that name, in four
/// bits for each lane of a row, a lane of the neighbouring row.
void permuteAcrossRows(Lanes lanes) {
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    if (!lane)
      continue;
    OperandRange operands = lane->instruction.op->getOperands();
    int64_t column = number % kRow;
    int64_t from =
        (lane->index(operands[2 + column / 8]) >> column % 8 * 4) & 15;
    const Execution *source = lanes[((number - column) ^ kRow) + from];
    if (!source)
      return lane->unsupported("it reads a lane that does not run it");
    lane->set(source->asShaped(operands[1]));
  }
}

void swapRows(Lanes lanes, amdgpu::PermlaneSwapOp op) {
  if (llvm::is_contained(lanes, nullptr))
    return firstOf(lanes).unsupported("some lanes do not run it");
  for (auto [number, lane] : llvm::enumerate(lanes))
    receive(*lane, lanes, number ^ op.getRowLength());
}

/// The masks work on a lane's number within its 32.
void swizzle(Lanes lanes, amdgpu::SwizzleBitModeOp op) {
  for (auto [number, lane] : llvm::enumerate(lanes))
    if (lane)
      receive(*lane, lanes,
              number / 32 * 32 +
                  (((number & op.getAndMask()) | op.getOrMask()) ^
                   op.getXorMask()) %
                      32);
}

/// Where the element at those indices is in the buffer, if `count` elements
/// from there are.
std::optional<int64_t> findRun(const Execution &at, const Shaped &memory,
                               OperandRange indices, int64_t skipped,
                               int64_t count) {
  Shape start = at.indices(indices);
  int64_t first = memory.positionOf(start) + skipped;
  if (memory.contains(start) && first + count <= memory.buffer->size())
    return first;
  at.unsupported(
      "it leaves its memref, which a buffer's range check may allow");
  return std::nullopt;
}

/// The 16 lanes of a row read the rows of a matrix, and get its columns.
void transposeLoad(Lanes lanes, amdgpu::TransposeLoadOp op) {
  if (llvm::is_contained(lanes, nullptr))
    return firstOf(lanes).undefined("some lanes do not run it");
  int64_t count = cast<VectorType>(op.getType()).getNumElements();
  std::vector<Scalar> read;
  for (const Execution *lane : lanes) {
    const Shaped &memory = lane->shaped(op.getSrc());
    std::optional<int64_t> first =
        findRun(*lane, memory, op.getSrcIndices(), 0, count);
    if (!first)
      return;
    for (int64_t i = 0; i < count; ++i)
      read.push_back(lane->load(*memory.buffer, *first + i));
  }
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    Shaped column = lane->create(lane->result().type, {count});
    for (int64_t i = 0; i < count; ++i)
      column[i] = read[(number / kRow * count + i) * kRow + number % kRow];
    lane->set(std::move(column));
  }
}

/// A load from a buffer resource has no check of its indices, and gives zeros
/// past the end. Nothing, if the resource may end anywhere near.
std::optional<Scalar> loadFromResource(const Execution &at,
                                       const Shaped &memory, int64_t position) {
  int64_t perWord = std::max<int64_t>(32 / memory.type().width, 1);
  if (position / perWord * perWord >= memory.buffer->size())
    return Scalar();
  auto extent = memory.extent();
  if (memory.empty() || !extent || position < extent->first ||
      position / perWord * perWord + perWord > extent->second + 1)
    return std::nullopt;
  return at.load(*memory.buffer, position);
}

/// The lanes' elements go one after the other from the first lane's target.
/// Unlike a load or store, it will not be moved for a swizzle hint.
void gatherToShared(Lanes lanes, amdgpu::GatherToLDSOp op) {
  const Execution &first = firstOf(lanes);
  auto vector = dyn_cast<VectorType>(op.getTransferType());
  int64_t count = vector ? vector.getNumElements() : 1;
  Type element = getElementTypeOrSelf(op.getTransferType());
  if (element != op.getSrc().getType().getElementType() ||
      !llvm::is_contained({32, 128}, count * element.getIntOrFloatBitWidth()))
    return first.unsupported("its transfer type is not modelled");
  const Shaped &target = first.shaped(op.getDst());
  bool isResource = isa_and_present<amdgpu::AddressSpaceAttr>(
      op.getSrc().getType().getMemorySpace());
  for (auto [number, lane] : llvm::enumerate(lanes)) {
    if (!lane)
      continue;
    const Shaped &source = lane->shaped(op.getSrc());
    std::optional<int64_t> to =
        findRun(first, target, op.getDstIndices(), number * count, count);
    int64_t start = source.positionOf(lane->indices(op.getSrcIndices()));
    for (int64_t i = 0; to && i < count && !lane->failed(); ++i) {
      std::optional<Scalar> value =
          isResource ? loadFromResource(*lane, source, start + i)
                     : std::nullopt;
      if (!value && findRun(*lane, source, op.getSrcIndices(), 0, count))
        value = lane->load(*source.buffer, start + i);
      int64_t position = target.buffer->unswizzled(*to + i);
      if (position >= target.buffer->size())
        return lane->undefined("a swizzle moves an element out of its buffer");
      lane->store(*target.buffer, position, value.value_or(Scalar()));
    }
  }
}

} // namespace

void addLaneOps(OpTable &table) {
  table.addCollective<shuffle, rotate, broadcast, dpp, swapRows, swizzle,
                      transposeLoad, gatherToShared>(Scope::Subgroup);
  table.addCollective("rocdl.readlane", readLane, Scope::Subgroup);
  table.addCollective("rocdl.permlanex16", permuteAcrossRows, Scope::Subgroup);
}

} // namespace shapefuzz::interpreter
