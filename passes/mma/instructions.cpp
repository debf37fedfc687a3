#include "passes/mma/instructions.h"

#include "passes/dialect.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr StringLiteral kInstructionAttr = "sf.mma";
constexpr StringLiteral kLoopsAttr = "sf.mma_loops";
constexpr StringLiteral kPackedAttr = "sf.mma_packed";

constexpr ElementType kI8{ElementType::Kind::Integer, 8};
constexpr ElementType kI32{ElementType::Kind::Integer, 32};
constexpr ElementType kF16{ElementType::Kind::F16, 16};
constexpr ElementType kBf16{ElementType::Kind::BF16, 16};
constexpr ElementType kF32{ElementType::Kind::F32, 32};

constexpr MmaInstruction mfma(StringLiteral name, ElementType input,
                              ElementType accumulator, int64_t k) {
  return {name,
          Architecture::Cdna3,
          64,
          input,
          accumulator,
          {TileDim{16, 1, 1}, TileDim{4, 16, k / 4}},
          {TileDim{4, 16, 4}, TileDim{16, 1, 1}}};
}

// Both halves of the wave hold the same inputs, and alternate rows of the
// accumulator.
constexpr MmaInstruction wmma(StringLiteral name, ElementType input,
                              ElementType accumulator) {
  return {name,
          Architecture::Rdna3,
          32,
          input,
          accumulator,
          {TileDim{16, 1, 1}, TileDim{1, 0, 16}},
          {TileDim{2, 16, 8, /*interleaved=*/true}, TileDim{16, 1, 1}}};
}

constexpr std::array kInstructions = {
    mfma("v_mfma_f32_16x16x4_f32", kF32, kF32, 4),
    mfma("v_mfma_f32_16x16x16_f16", kF16, kF32, 16),
    mfma("v_mfma_f32_16x16x16_bf16", kBf16, kF32, 16),
    mfma("v_mfma_i32_16x16x32_i8", kI8, kI32, 32),
    wmma("v_wmma_f32_16x16x16_f16", kF16, kF32),
    wmma("v_wmma_f32_16x16x16_bf16", kBf16, kF32),
    wmma("v_wmma_i32_16x16x16_iu8", kI8, kI32),
};

Value beforeWidening(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_nonnull<arith::ExtFOp, arith::ExtSIOp>(op) ? op->getOperand(0)
                                                            : value;
}

/// Upstream's matcher looks through any unary op, which would lose negations
/// and zero extensions.
bool multipliesAndAdds(Block &body) {
  Operation *sum = body.getTerminator()->getOperand(0).getDefiningOp();
  if (!isa_and_nonnull<arith::AddFOp, arith::AddIOp>(sum))
    return false;
  bool accumulatorFirst = sum->getOperand(0) == body.getArgument(2);
  if (!accumulatorFirst && sum->getOperand(1) != body.getArgument(2))
    return false;
  Operation *product =
      sum->getOperand(accumulatorFirst ? 1 : 0).getDefiningOp();
  if (!isa_and_nonnull<arith::MulFOp, arith::MulIOp>(product))
    return false;
  std::array<Value, 2> factors = {beforeWidening(product->getOperand(0)),
                                  beforeWidening(product->getOperand(1))};
  return llvm::is_contained(factors, body.getArgument(0)) &&
         llvm::is_contained(factors, body.getArgument(1));
}

bool computes(const MmaInstruction &instruction, linalg::GenericOp op) {
  if (op.getNumDpsInputs() != 2 || op.getNumDpsInits() != 1 ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<ShapedType>) ||
      op.hasDynamicShape())
    return false;
  auto typeOf = [&](unsigned argument) {
    return ElementType::of(op.getBody()->getArgument(argument).getType());
  };
  return typeOf(0) == instruction.input && typeOf(1) == instruction.input &&
         typeOf(2) == instruction.accumulator &&
         multipliesAndAdds(*op.getBody());
}

/// Whether the result has exactly the parallel loops, and no loop is empty.
bool hasPlainLoops(linalg::GenericOp op) {
  AffineMap result = op.getIndexingMapsArray().back();
  for (auto [loop, kind] : llvm::enumerate(op.getIteratorTypesArray()))
    if (result.isFunctionOfDim(loop) != (kind == utils::IteratorType::parallel))
      return false;
  return cast<linalg::LinalgOp>(*op).hasOnlyProjectedPermutations() &&
         !llvm::is_contained(op.getStaticLoopRanges(), 0);
}

} // namespace

ArrayRef<MmaInstruction> mmaInstructions() { return kInstructions; }

std::array<int64_t, 4> swizzleOf(const TileLayout &layout) {
  auto laneFactor = [&](int64_t dim) {
    return 2 * dim + (layout[dim].interleaved ? 1 : 0);
  };
  int64_t slow = layout[1].laneStride > layout[0].laneStride ? 1 : 0;
  int64_t first = laneFactor(slow);
  int64_t second = laneFactor(1 - slow);
  return {first, second, first ^ 1, second ^ 1};
}

std::optional<MmaPlan> MmaPlan::choose(linalg::GenericOp op, Chip chip) {
  const auto *instruction =
      llvm::find_if(kInstructions, [&](const MmaInstruction &candidate) {
        return candidate.architecture == factsOf(chip).architecture &&
               computes(candidate, op);
      });
  if (instruction == kInstructions.end() || !hasPlainLoops(op))
    return std::nullopt;
  FailureOr<linalg::ContractionDimensions> dims =
      linalg::inferContractionDims(op);
  if (failed(dims) || dims->m.empty() || dims->n.empty() || dims->k.empty())
    return std::nullopt;
  return MmaPlan{instruction, {dims->m.back(), dims->n.back(), dims->k.back()}};
}

std::optional<MmaPlan> MmaPlan::readFrom(linalg::GenericOp op) {
  auto name = op->getAttrOfType<StringAttr>(kInstructionAttr);
  const auto *instruction =
      llvm::find_if(kInstructions, [&](const MmaInstruction &candidate) {
        return name && candidate.name == name.getValue();
      });
  ArrayRef<int64_t> loops = perLoop(op, kLoopsAttr);
  if (instruction == kInstructions.end() || !computes(*instruction, op) ||
      loops.size() != 3 || llvm::any_of(loops, [&](uint64_t loop) {
        return loop >= op.getNumLoops();
      }))
    return std::nullopt;
  return MmaPlan{
      instruction, {loops[0], loops[1], loops[2]}, op->hasAttr(kPackedAttr)};
}

void MmaPlan::attachTo(linalg::GenericOp op) const {
  Builder builder(op);
  op->setAttr(kInstructionAttr, builder.getStringAttr(instruction->name));
  op->setAttr(kLoopsAttr, builder.getDenseI64ArrayAttr(loops));
  if (packed)
    op->setAttr(kPackedAttr, builder.getUnitAttr());
  setPerLoop(op, kWaveTileAttr, waveTile(op));
}

std::array<int64_t, 2> MmaPlan::loopsOf(MmaOperand operand) const {
  auto [m, n, k] = loops;
  if (operand == MmaOperand::Accumulator)
    return {m, n};
  return {operand == MmaOperand::Lhs ? m : n, k};
}

int64_t MmaPlan::tileSize(int64_t loop) const {
  for (MmaOperand operand : kMmaOperands)
    for (auto [own, dim] :
         llvm::zip(loopsOf(operand), instruction->layout(operand)))
      if (own == loop)
        return dim.size();
  return 1;
}

SmallVector<int64_t> MmaPlan::waveTile(linalg::GenericOp op) const {
  SmallVector<int64_t> sizes;
  for (auto [loop, kind] : llvm::enumerate(op.getIteratorTypesArray())) {
    bool inTile = packed && loop + kPackedTileLoops >= op.getNumLoops();
    if (inTile || kind == utils::IteratorType::reduction)
      sizes.push_back(0);
    else
      sizes.push_back(packed ? 1 : tileSize(loop));
  }
  return sizes;
}

} // namespace shapefuzz
