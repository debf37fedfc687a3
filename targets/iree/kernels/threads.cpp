#include "targets/iree/kernels/threads.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracle/effects.h"
#include "oracle/interpreter/kernel_marks.h"
#include "targets/iree/kernels/interface.h"
#include "targets/iree/syntax/replacing.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

constexpr StringLiteral kValueBarrier = "iree_gpu.value_barrier";

bool isIn(Type type, gpu::AddressSpace space) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.getMemorySpace() ==
                       gpu::AddressSpaceAttr::get(type.getContext(), space);
}

template <typename Predicate>
bool hasOp(Operation *root, Predicate predicate) {
  return root
      ->walk([&](Operation *op) {
        return predicate(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

bool isOverThreads(Operation *op) {
  auto loop = dyn_cast<scf::ForallOp>(op);
  return loop && loop.getMapping() && !loop.getMapping()->empty();
}

/// The outermost loop over threads, waves or lanes around `op`, or null.
Operation *threadLoopAround(Operation *op) {
  Operation *outermost = nullptr;
  while ((op = op->getParentOp()))
    if (isOverThreads(op))
      outermost = op;
  return outermost;
}

/// The tensor of which `value` is a changed or reshaped form, or null.
Value predecessorOf(Value value) {
  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return nullptr;
  Operation *op = result.getOwner();
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return loop.getInitArgs()[result.getResultNumber()];
  if (auto update = dyn_cast<DestinationStyleOpInterface>(op))
    return update.getTiedOpOperand(result)->get();
  if (isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::CastOp>(op) ||
      isNamed(op, "iree_codegen.swizzle_hint"))
    return op->getOperand(0);
  if (op->getName().getDialectNamespace() == "iree_linalg_ext" &&
      op->getNumOperands() > 1)
    return op->getOperand(1);
  if (isa<scf::IfOp>(op) || isNamed(op, "vector.mask"))
    return op->getRegion(0).front().back().getOperand(result.getResultNumber());
  return nullptr;
}

/// What all threads of `loop` had before each made `value` of it, or null if
/// `value` is a thread's own.
Value sharedOriginOf(Value value, Operation *loop) {
  if (!isa<TensorType>(value.getType()))
    return nullptr;
  auto isInside = [&](Value each) {
    return loop->isAncestor(each.getParentBlock()->getParentOp());
  };
  Value origin = value;
  while (isInside(origin) && predecessorOf(origin))
    origin = predecessorOf(origin);
  Operation *maker = origin.getDefiningOp();
  if (!isInside(origin) || (maker && isNamed(maker, kValueBarrier)))
    return origin;
  if (auto alloc = dyn_cast_if_present<bufferization::AllocTensorOp>(maker))
    return alloc.getMemorySpaceAttr() ==
                   gpu::AddressSpaceAttr::get(loop->getContext(),
                                              gpu::AddressSpace::Workgroup)
               ? origin
               : nullptr;
  auto carrier = dyn_cast<scf::ForOp>(origin.getParentBlock()->getParentOp());
  return !maker && carrier &&
                 sharedOriginOf(
                     carrier.getTiedLoopInit(cast<BlockArgument>(origin))
                         ->get(),
                     loop)
             ? origin
             : nullptr;
}

/// `values` as they are after a barrier at the place of `op`.
SmallVector<Value> synchronize(Operation *op, ValueRange values) {
  SmallVector<Value> synchronized = values;
  Operation *loop = threadLoopAround(op);
  OpBuilder builder(op);
  for (Value &value : synchronized)
    if (Value origin = loop ? sharedOriginOf(value, loop) : nullptr)
      value = builder
                  .create(op->getLoc(), builder.getStringAttr(kValueBarrier),
                          {value, origin}, value.getType())
                  ->getResult(0);
  return synchronized;
}

/// A region is a barrier on its operands, its body, and one on its results.
void replaceBarrier(Operation *op) {
  IRRewriter rewriter(op);
  SmallVector<Value> values = synchronize(op, op->getOperands());
  if (op->getNumRegions() == 1) {
    Block &body = op->getRegion(0).front();
    Operation *yield = &body.back();
    rewriter.inlineBlockBefore(&body, op, values);
    values = synchronize(op, yield->getOperands());
    yield->erase();
  }
  rewriter.replaceOp(op, values);
}

bool scatters(Operation *op) {
  return llvm::is_contained({"iree_linalg_ext.map_store",
                             "iree_linalg_ext.map_scatter",
                             "iree_linalg_ext.scatter"},
                            op->getName().getStringRef());
}

bool asksForThread(Operation *op) {
  return isa<gpu::ThreadIdOp, gpu::LaneIdOp, gpu::SubgroupIdOp, gpu::BlockDimOp,
             gpu::NumSubgroupsOp, gpu::SubgroupSizeOp>(op);
}

bool allocatesForWorkgroup(Operation *op) {
  return isa<memref::AllocOp>(op) &&
         isIn(op->getResult(0).getType(), gpu::AddressSpace::Workgroup);
}

/// Gives each loop its own copy of what the function computes from thread ids.
void copyThreadValues(func::FuncOp kernel, ArrayRef<scf::ForallOp> loops) {
  llvm::SetVector<Operation *> values;
  for (Operation &op : kernel.front())
    if (asksForThread(&op) ||
        (op.getNumRegions() == 0 && effectOf(&op) == Effect::None &&
         llvm::any_of(op.getOperands(), [&](Value operand) {
           return values.contains(operand.getDefiningOp());
         })))
      values.insert(&op);
  for (Operation *op : llvm::reverse(values)) {
    for (scf::ForallOp loop : loops)
      if (llvm::any_of(op->getUsers(), [&](Operation *user) {
            return loop->isProperAncestor(user);
          }))
        op->replaceUsesWithIf(
            OpBuilder::atBlockBegin(loop.getBody()).clone(*op),
            [&](OpOperand &use) {
              return loop->isProperAncestor(use.getOwner());
            });
    if (op->use_empty())
      op->erase();
  }
}

/// Moves into the loop what each workgroup or thread has of its own, and all
/// that is computed from it. Passes hoist those, since in the end each
/// workgroup runs the whole function.
llvm::Error sinkInto(scf::ForallOp loop) {
  Operation *first = &loop.getBody()->front();
  Operation *terminator = loop.getTerminator();
  SmallVector<Operation *> levels;
  for (Operation *op = loop; !isa<func::FuncOp>(op); op = op->getParentOp())
    levels.insert(levels.begin(), op);
  llvm::SetVector<Operation *> own;
  auto usesOwn = [&](Operation *op) {
    return llvm::any_of(op->getOperands(), [&](Value operand) {
      return own.contains(operand.getDefiningOp());
    });
  };
  auto addIfOwn = [&](Operation *op) {
    bool isOtherLoop = op->hasAttr(kWorkgroupsAttribute);
    if (isOtherLoop ? hasOp(op, usesOwn) : hasOp(op, [&](Operation *inner) {
          return asksForThread(inner) || isa<memref::AllocaOp>(inner) ||
                 allocatesForWorkgroup(inner) || usesOwn(inner);
        }))
      own.insert(op);
  };
  for (Operation *level : levels)
    for (Operation *op = &level->getBlock()->front(); op != level;
         op = op->getNextNode())
      addIfOwn(op);
  size_t before = own.size();
  for (Operation *level : llvm::reverse(levels))
    for (Operation *op = level->getNextNode(); op; op = op->getNextNode())
      addIfOwn(op);
  if (own.empty())
    return llvm::Error::success();
  if (loop.getNumResults() > 0 || llvm::any_of(levels, usesOwn) ||
      llvm::any_of(own, [](Operation *op) {
        return op->hasTrait<OpTrait::IsTerminator>() ||
               op->hasAttr(kWorkgroupsAttribute);
      }))
    return unsupported("a workgroup's own values reach outside its loop");
  for (auto [number, op] : llvm::enumerate(own))
    op->moveBefore(number < before ? first : terminator);
  return llvm::Error::success();
}

bool writesSharedMemory(Operation *op) {
  return op->getNumResults() == 0 && op->getNumSuccessors() == 0 &&
         llvm::any_of(op->getOperandTypes(),
                      [](Type type) {
                        return isa<MemRefType>(type) &&
                               !isIn(type, gpu::AddressSpace::Private);
                      }) &&
         ownEffectOf(op) == Effect::Anything;
}

/// All lanes of a wave have read before any writes. IREE lets them all update
/// one element, which is right for that reason alone. They meet again after a
/// branch.
void keepLanesInStep(gpu::LaunchOp launch, LaneOrder order) {
  llvm::SetVector<Operation *> writes;
  llvm::SetVector<Operation *> around;
  launch.walk([&](Operation *op) {
    // One lane runs that region for its whole wave.
    if (!writesSharedMemory(op) ||
        op->getParentOfType<gpu::WarpExecuteOnLane0Op>())
      return;
    writes.insert(isNamed(op->getParentOp(), "vector.mask") ? op->getParentOp()
                                                            : op);
    for (; op != launch; op = op->getParentOp())
      if (!isNamed(op->getParentOp(), "vector.mask"))
        around.insert(op);
  });
  OpBuilder builder(launch);
  auto meet = [&] {
    Operation *barrier = builder.create(
        launch.getLoc(), builder.getStringAttr("rocdl.wave.barrier"), {});
    if (order == LaneOrder::AsWritten)
      barrier->setAttr(kOrdersLanesAttribute, builder.getUnitAttr());
  };
  for (Operation *write : writes) {
    builder.setInsertionPoint(write);
    meet();
  }
  for (Operation *op : around) {
    builder.setInsertionPointAfter(op);
    meet();
  }
  for (Block &block : llvm::drop_begin(launch.getBody())) {
    builder.setInsertionPointToStart(&block);
    meet();
  }
}

/// Moves the region's code into a launch that is all that it then holds.
void wrapInLaunch(Region &region, ArrayRef<int64_t> workgroups,
                  ArrayRef<int64_t> threads, LaneOrder order) {
  Location at = region.getLoc();
  Block *entry = &region.front();
  Block *code = entry->splitBlock(entry->begin());
  auto builder = OpBuilder::atBlockEnd(entry);
  SmallVector<Value> sizes;
  for (ArrayRef<int64_t> list : {workgroups, threads})
    for (size_t dim = 0; dim < 3; ++dim)
      sizes.push_back(arith::ConstantIndexOp::create(
          builder, at, dim < list.size() ? list[dim] : 1));
  auto launch = gpu::LaunchOp::create(builder, at, sizes[0], sizes[1], sizes[2],
                                      sizes[3], sizes[4], sizes[5]);
  Region &body = launch.getBody();
  body.getBlocks().splice(body.end(), region.getBlocks(), code->getIterator(),
                          region.end());
  Operation *last = nullptr;
  for (Block &block : llvm::drop_begin(body))
    if (Operation *exit = &block.back(); exit->getNumSuccessors() == 0) {
      if (last)
        last->erase();
      last = exit;
      exit->moveAfter(launch);
      builder.setInsertionPointToEnd(&block);
      gpu::TerminatorOp::create(builder, at);
    }
  IRRewriter(builder).mergeBlocks(code, &body.front());
  if (countElements(threads) != 1)
    keepLanesInStep(launch, order);
}

template <typename Op>
bool replaceQuery(func::FuncOp kernel, StringRef name) {
  SmallVector<Operation *> queries = opsNamed(kernel, name);
  for (Operation *op : queries)
    IRRewriter(op).replaceOpWithNewOp<Op>(
        op,
        static_cast<gpu::Dimension>(
            op->getAttrOfType<IntegerAttr>("dimension").getInt()),
        op->getAttrOfType<IntegerAttr>("upper_bound"));
  return !queries.empty();
}

} // namespace

void markWorkgroupLoops(func::FuncOp kernel) {
  kernel.walk([](scf::ForallOp loop) {
    if (loop.getMapping() &&
        llvm::any_of(*loop.getMapping(), [](Attribute mapping) {
          auto foreign = dyn_cast<OpaqueAttr>(mapping);
          return foreign &&
                 foreign.getAttrData().starts_with("workgroup_mapping");
        }))
      loop->setAttr(kWorkgroupsAttribute, UnitAttr::get(loop.getContext()));
  });
}

llvm::Error shareAmongThreads(func::FuncOp kernel) {
  SmallVector<Operation *> barriers;
  kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isNamed(op, kValueBarrier) || isNamed(op, "iree_gpu.barrier_region"))
      barriers.push_back(op);
  });
  llvm::for_each(barriers, replaceBarrier);
  if (hasOp(kernel, [](Operation *op) {
        Operation *loop = threadLoopAround(op);
        return (isNamed(op, kValueBarrier) || isa<gpu::BarrierOp>(op)) &&
               loop &&
               !isa<gpu::GPUThreadMappingAttr>(
                   cast<scf::ForallOp>(loop).getMappingAttr()[0]);
      }))
    return unsupported("a barrier is in a loop over waves or lanes");

  kernel.walk([](tensor::ParallelInsertSliceOp insert) {
    if (hasOp(insert->getParentOfType<scf::ForallOp>(), scatters))
      insert->setAttr(kInPlaceAttribute, UnitAttr::get(insert.getContext()));
  });
  return llvm::Error::success();
}

llvm::Error launchThreads(func::FuncOp kernel, const LaunchSizes &sizes,
                          LaneOrder order) {
  kernel.getContext()->loadDialect<gpu::GPUDialect>();
  if (hasOp(kernel, llvm::IsaPred<gpu::LaunchOp>))
    return llvm::Error::success();
  bool asksForWorkgroup =
      sizes.hasOtherWorkgroups ||
      hasOp(kernel, llvm::IsaPred<gpu::BlockIdOp, gpu::GridDimOp>);
  asksForWorkgroup |=
      replaceQuery<gpu::BlockIdOp>(kernel, "hal.interface.workgroup.id");
  asksForWorkgroup |=
      replaceQuery<gpu::GridDimOp>(kernel, "hal.interface.workgroup.count");
  replaceQuery<gpu::BlockDimOp>(kernel, "hal.interface.workgroup.size");
  bool isThread = sizes.isDistributed || hasOp(kernel, asksForThread);
  if (isThread && sizes.threads.empty())
    return unsupported("the size of a workgroup is not known yet");
  if (asksForWorkgroup && sizes.workgroups.empty())
    return unsupported("the number of workgroups is not known yet");
  if (isThread && hasOp(kernel, isOverThreads))
    return unsupported("only some of its loops over threads are distributed");
  Shape threads = isThread ? sizes.threads : Shape();

  SmallVector<scf::ForallOp> loops;
  kernel.walk([&](scf::ForallOp loop) {
    if (loop->hasAttr(kWorkgroupsAttribute))
      loops.push_back(loop);
  });
  if (loops.empty() && (isThread || asksForWorkgroup))
    wrapInLaunch(kernel.getBody(), sizes.workgroups, threads, order);
  if (!loops.empty() && asksForWorkgroup)
    return unsupported(
        "only some of its loops over workgroups are distributed");
  if (loops.size() > 1)
    copyThreadValues(kernel, loops);
  for (scf::ForallOp loop : loops) {
    if (llvm::Error error = sinkInto(loop))
      return error;
    if (isThread && loop.getNumResults() > 0)
      return unsupported("threads share tensors");
    if (isThread)
      wrapInLaunch(loop.getRegion(), {}, threads, order);
  }
  return llvm::Error::success();
}

} // namespace shapefuzz::iree
