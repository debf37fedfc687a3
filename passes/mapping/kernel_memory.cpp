#include "passes/mapping/kernel_memory.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "passes/pass.h"
#include "passes/rules.h"
#include "passes/tiling/tileable_loops.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Both chips give a block 64 KiB of shared memory; some is left for alignment.
constexpr int64_t kSharedBytes = 60 << 10;
constexpr int64_t kPrivateBytes = 16 << 10;

/// Gives `view`, and the views of it, another memory space.
LogicalResult moveToSpace(Value view, Attribute space) {
  view.setType(MemRefType(MemRefType::Builder(cast<MemRefType>(view.getType()))
                              .setMemorySpace(space)));
  for (Operation *user : view.getUsers()) {
    if (isa<ViewLikeOpInterface>(user) &&
        isa<MemRefType>(user->getResult(0).getType())) {
      if (failed(moveToSpace(user->getResult(0), space)))
        return failure();
    } else if (user->hasTrait<OpTrait::IsTerminator>() ||
               llvm::any_of(user->getResultTypes(),
                            llvm::IsaPred<BaseMemRefType>)) {
      return emitUnsupported(user, "it passes on a buffer of a kernel");
    }
  }
  return success();
}

/// Replaces `allocation` by the start of a flat buffer.
LogicalResult replaceByView(memref::AllocOp allocation, Value buffer) {
  IRRewriter rewriter(allocation);
  SmallVector<OpFoldResult> sizes = allocation.getMixedSizes();
  auto view = rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
      allocation, allocation.getType(), buffer, rewriter.getIndexAttr(0), sizes,
      memref::computeSuffixProductIRBlock(allocation.getLoc(), rewriter,
                                          sizes));
  return moveToSpace(view, cast<MemRefType>(buffer.getType()).getMemorySpace());
}

} // namespace

LogicalResult placeAllocations(scf::ForallOp blocks, gpu::LaunchOp launch) {
  // Bounds come first, since one allocation's may follow from another's.
  SmallVector<std::pair<memref::AllocOp, std::optional<int64_t>>> allocations;
  blocks.walk([&](memref::AllocOp allocation) {
    allocations.emplace_back(allocation, elementBound(allocation));
  });
  int64_t sharedLeft = kSharedBytes;
  int64_t privateLeft = kPrivateBytes;
  for (auto [allocation, elements] : allocations) {
    bool isShared = levelOf(allocation) == Level::Block;
    int64_t &left = isShared ? sharedLeft : privateLeft;
    Type elementType = allocation.getType().getElementType();
    int64_t bytes = DataLayout::closest(launch).getTypeSize(elementType);
    if (!elements || *elements > left / bytes ||
        !allocation.getType().getLayout().isIdentity())
      return emitUnsupported(allocation, "it may not fit in a kernel's memory");
    left -= *elements * bytes;

    auto type = MemRefType::get(
        {std::max<int64_t>(*elements, 1)}, elementType, AffineMap(),
        gpu::AddressSpaceAttr::get(launch.getContext(),
                                   isShared ? gpu::AddressSpace::Workgroup
                                            : gpu::AddressSpace::Private));
    Location loc = allocation.getLoc();
    if (failed(replaceByView(
            allocation, isShared ? launch.addWorkgroupAttribution(type, loc)
                                 : launch.addPrivateAttribution(type, loc))))
      return failure();
  }
  return success();
}

bool writesMemory(Operation *op) {
  auto effects = getEffectsRecursively(op);
  return !effects || llvm::any_of(*effects, [](const auto &effect) {
    return isa<MemoryEffects::Write>(effect.getEffect());
  });
}

bool rules::needsBarrier(Operation *earlier, Operation *later) {
  return writesMemory(earlier) || writesMemory(later);
}

void insertBarriers(Block &body) {
  SmallVector<Operation *> accesses;
  for (Operation &op : body.without_terminator())
    if (!isMemoryEffectFree(&op))
      accesses.push_back(&op);
  if (accesses.empty())
    return;

  const Rules &rules = rulesOf(body.getParentOp()->getContext());
  auto barrierBefore = [](Operation *op) {
    OpBuilder builder(op);
    gpu::BarrierOp::create(builder, op->getLoc());
  };
  for (auto [earlier, later] : llvm::zip(accesses, llvm::drop_begin(accesses)))
    if (rules.needsBarrier(earlier, later))
      barrierBefore(later);
  if (isa<scf::ForOp, scf::WhileOp>(body.getParentOp()) &&
      rules.needsBarrierBetweenTrips(accesses.back(), accesses.front()))
    barrierBefore(body.getTerminator());

  for (Operation *op : accesses)
    if (isa<scf::ForOp, scf::WhileOp, scf::IfOp>(op))
      for (Region &region : op->getRegions())
        for (Block &nested : region)
          insertBarriers(nested);
}

} // namespace shapefuzz
