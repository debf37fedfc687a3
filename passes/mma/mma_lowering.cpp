// Runs one wave's tile of a planned contraction on amdgpu.mfma or amdgpu.wmma.

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "passes/pass.h"
#include "passes/rules.h"

namespace shapefuzz {

using namespace mlir;

TileLayout rules::fragmentLayout(const MmaInstruction &instruction,
                                 MmaOperand operand) {
  return instruction.layout(operand);
}

namespace {

/// The part of one operand's tile that the running lane holds.
struct Fragment {
  MmaOperand role;
  TileLayout layout;
  /// The lane's coordinate along the rows and the columns.
  SmallVector<Value> lane;
};

class WaveContraction {
public:
  WaveContraction(linalg::GenericOp op, const MmaPlan &plan)
      : op(op), plan(plan), builder(op->getParentOp()), loc(op.getLoc()) {}

  /// Builds the wave's code before the guard of the op.
  void build() {
    origin.assign(op.getNumLoops(), index(0));
    for (MmaOperand role : kMmaOperands) {
      TileLayout layout =
          rulesOf(op.getContext()).fragmentLayout(*plan.instruction, role);
      auto [rows, columns] = layout;
      fragments.push_back(
          {role, layout,
           createLaneCoordinates(builder, loc,
                                 {{rows.lanes, columns.lanes},
                                  {rows.laneStride, columns.laneStride}})});
    }
    SmallVector<unsigned> loops;
    op.getReductionDims(loops);
    if (plan.packed)
      llvm::erase_if(loops, [&](unsigned loop) {
        return loop + kPackedTileLoops >= op.getNumLoops();
      });
    const Fragment &result = fragments.back();
    store(accumulate(loops, load(result)), result);
  }

private:
  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(builder, loc, value);
  }
  OpOperand &operandOf(const Fragment &fragment) {
    return op->getOpOperand(llvm::to_underlying(fragment.role));
  }

  /// Where one of a lane's elements lies in the operand's buffer.
  SmallVector<Value> indicesOf(const Fragment &fragment,
                               ArrayRef<int64_t> element) {
    SmallVector<Value> point = origin;
    SmallVector<Value> factors;
    for (auto [dim, lane, position, loop] :
         llvm::zip(fragment.layout, fragment.lane, element,
                   plan.loopsOf(fragment.role))) {
      auto [major, minor] = dim.inOrder(lane, index(position));
      factors.append({major, minor});
      if (plan.packed)
        continue;
      AffineExpr start, slow, fast;
      bindDims(op.getContext(), start, slow, fast);
      point[loop] = affine::AffineApplyOp::create(
          builder, loc, start + slow * dim.factors()[1] + fast,
          ValueRange{origin[loop], major, minor});
    }
    AffineMap map = op.getMatchingIndexingMap(&operandOf(fragment));
    SmallVector<Value> indices;
    for (unsigned dim : llvm::seq(map.getNumResults() - (plan.packed ? 4 : 0)))
      indices.push_back(point[map.getDimPosition(dim)]);
    if (plan.packed)
      indices.append(applyPermutation(
          factors, swizzleOf(plan.instruction->layout(fragment.role))));
    return indices;
  }

  /// The indices of each element, in the order of the instruction's registers.
  SmallVector<SmallVector<Value>> elementsOf(const Fragment &fragment) {
    SmallVector<SmallVector<Value>> elements;
    for (int64_t row : llvm::seq(fragment.layout[0].elements))
      for (int64_t column : llvm::seq(fragment.layout[1].elements))
        elements.push_back(indicesOf(fragment, {row, column}));
    return elements;
  }

  Value load(const Fragment &fragment) {
    SmallVector<Value> values;
    for (const SmallVector<Value> &indices : elementsOf(fragment))
      values.push_back(memref::LoadOp::create(
          builder, loc, operandOf(fragment).get(), indices));
    if (values.size() == 1)
      return values.front();
    return vector::FromElementsOp::create(
        builder, loc, VectorType::get(values.size(), values.front().getType()),
        values);
  }

  void store(Value values, const Fragment &fragment) {
    for (auto [position, indices] : llvm::enumerate(elementsOf(fragment)))
      memref::StoreOp::create(
          builder, loc,
          vector::ExtractOp::create(builder, loc, values, position),
          operandOf(fragment).get(), indices);
  }

  Value multiply(Value accumulator) {
    Value lhs = load(fragments[0]);
    Value rhs = load(fragments[1]);
    auto [m, n, k] = plan.loops;
    if (plan.instruction->architecture == Architecture::Rdna3)
      return amdgpu::WMMAOp::create(builder, loc, plan.tileSize(m),
                                    plan.tileSize(n), plan.tileSize(k), lhs,
                                    rhs, accumulator);
    return amdgpu::MFMAOp::create(builder, loc, plan.tileSize(m),
                                  plan.tileSize(n), plan.tileSize(k),
                                  /*blocks=*/1, lhs, rhs, accumulator);
  }

  Value accumulate(ArrayRef<unsigned> loops, Value accumulator) {
    if (loops.empty())
      return multiply(accumulator);
    unsigned loop = loops.front();
    Value begin = origin[loop];
    Value end = index(op.getStaticLoopRanges()[loop]);
    Value step = index(plan.packed ? 1 : plan.tileSize(loop));
    auto tiles = scf::ForOp::create(
        builder, loc, begin, end, step, accumulator,
        [&](OpBuilder &, Location, Value start, ValueRange carried) {
          origin[loop] = start;
          scf::YieldOp::create(builder, loc,
                               accumulate(loops.drop_front(), carried.front()));
        });
    origin[loop] = begin;
    return tiles.getResult(0);
  }

  linalg::GenericOp op;
  MmaPlan plan;
  OpBuilder builder;
  Location loc;
  SmallVector<Fragment> fragments;
  /// Where the current instruction's tile starts in each loop.
  SmallVector<Value> origin;
};

bool isOneWaveTile(linalg::GenericOp op, const MmaPlan &plan) {
  SmallVector<int64_t> extents = op.getStaticLoopRanges();
  int64_t k = plan.loops.back();
  return (plan.packed || extents[k] % plan.tileSize(k) == 0) &&
         llvm::all_of_zip(extents, plan.waveTile(op),
                          [](int64_t extent, int64_t size) {
                            return size == 0 || extent == size;
                          });
}

struct DistributeContractions : NamedPass<DistributeContractions> {
  static constexpr StringLiteral kName = "sf-distribute-contractions";
  static constexpr StringLiteral kSummary =
      "Run each wave's tile of a planned contraction on MFMA or WMMA";

  void runOnOperation() override {
    for (auto op : collect<linalg::GenericOp>()) {
      std::optional<MmaPlan> plan = MmaPlan::readFrom(op);
      if (!plan || idleWaveAround(op) != plan->instruction->lanes ||
          !op.hasPureBufferSemantics() || !isOneWaveTile(op, *plan))
        continue;
      WaveContraction(op, *plan).build();
      op->getParentOp()->erase();
    }
  }
};

} // namespace

void registerMmaLoweringPass() { PassRegistration<DistributeContractions>(); }

} // namespace shapefuzz
