#include "passes/mapping/warps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/Transforms/VectorDistribution.h"

namespace shapefuzz {

using namespace mlir;

namespace {

AffineMap innermostDimOf(Value value) {
  auto type = dyn_cast<VectorType>(value.getType());
  unsigned rank = type ? type.getRank() : 0;
  return AffineMap::getMinorIdentityMap(rank, std::min(rank, 1U),
                                        value.getContext());
}

Value shuffleFrom(Location where, OpBuilder &builder, Value value, Value lane,
                  int64_t lanes) {
  Type i32 = builder.getI32Type();
  return gpu::ShuffleOp::create(
             builder, where, value,
             arith::IndexCastOp::create(builder, where, i32, lane),
             arith::ConstantIntOp::create(builder, where, i32, lanes),
             gpu::ShuffleMode::IDX)
      .getShuffleResult();
}

Value reduceOverLanes(Location where, OpBuilder &builder, Value own,
                      vector::CombiningKind kind, uint32_t lanes) {
  Value total = vector::ReductionOp::create(builder, where, kind, own);
  for (uint32_t distance = 1; distance < lanes; distance *= 2) {
    auto other = gpu::ShuffleOp::create(builder, where, total, distance, lanes,
                                        gpu::ShuffleMode::XOR);
    total = vector::makeArithReduction(builder, where, kind, total,
                                       other.getShuffleResult());
  }
  return total;
}

/// A new one each time, of one element for a scalar.
Value workgroupBufferFor(Location where, OpBuilder &builder,
                         gpu::WarpExecuteOnLane0Op warp, Type type) {
  auto vector = dyn_cast<VectorType>(type);
  auto buffer = MemRefType::get(
      vector ? vector.getShape() : ArrayRef<int64_t>(1),
      getElementTypeOrSelf(type), MemRefLayoutAttrInterface(),
      builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
  Operation *module = SymbolTable::getNearestSymbolTable(warp);
  OpBuilder top(builder.getContext());
  StringAttr name = SymbolTable(module).insert(
      memref::GlobalOp::create(top, where, "lanes",
                               top.getStringAttr("private"), buffer,
                               /*initial_value=*/nullptr,
                               /*constant=*/false, /*alignment=*/nullptr),
      module->getRegion(0).front().begin());
  return memref::GetGlobalOp::create(builder, where, buffer, name);
}

} // namespace

void populateWarpDistribution(RewritePatternSet &patterns) {
  vector::populateDistributeTransferWriteOpPatterns(
      patterns, innermostDimOf, /*maxNumElementsToExtract=*/1);
  vector::populatePropagateWarpVectorDistributionPatterns(
      patterns, innermostDimOf, shuffleFrom);
  vector::populateDistributeReduction(patterns, reduceOverLanes);
}

void populateWarpLowering(RewritePatternSet &patterns) {
  // The pattern keeps a reference to them.
  static const vector::WarpExecuteOnLane0LoweringOptions kOptions = {
      workgroupBufferFor,
      [](Location where, OpBuilder &builder, gpu::WarpExecuteOnLane0Op) {
        gpu::BarrierOp::create(builder, where);
      }};
  vector::populateWarpExecuteOnLane0OpToScfForPattern(patterns, kOptions);
}

} // namespace shapefuzz
