#include "targets/iree/kernels/lone_function.h"

#include "core/generic_text.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/kernel_marks.h"
#include "oracle/iree_ops.h"
#include "targets/iree/kernels/kernel.h"
#include "targets/iree/pass_log.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;

namespace {

constexpr StringLiteral kCountHint = "iree_codegen.workgroup_count_hint";

/// What an op asks about its launch.
struct Query {
  enum class Of { Workgroup, Thread, Lane, Wave };
  StringRef name;
  Of of;
  bool isCount;
};

constexpr Query kQueries[] = {
    {"gpu.block_dim", Query::Of::Thread, true},
    {"gpu.block_id", Query::Of::Workgroup, false},
    {"gpu.grid_dim", Query::Of::Workgroup, true},
    {"gpu.lane_id", Query::Of::Lane, false},
    {"gpu.num_subgroups", Query::Of::Wave, true},
    {"gpu.subgroup_id", Query::Of::Wave, false},
    {"gpu.subgroup_size", Query::Of::Lane, true},
    {"gpu.thread_id", Query::Of::Thread, false},
    {"hal.interface.workgroup.count", Query::Of::Workgroup, true},
    {"hal.interface.workgroup.id", Query::Of::Workgroup, false},
    {"hal.interface.workgroup.size", Query::Of::Thread, true}};

SmallVector<std::pair<Operation *, Query>> queriesOf(func::FuncOp function) {
  SmallVector<std::pair<Operation *, Query>> queries;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    const Query *query =
        std::ranges::find(kQueries, op->getName().getStringRef(), &Query::name);
    if (query != std::end(kQueries))
      queries.emplace_back(op, *query);
    return isa<gpu::LaunchOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
  return queries;
}

size_t axisOf(Operation *query) {
  Attribute axis = query->getAttr("dimension");
  if (auto named = dyn_cast_if_present<gpu::DimensionAttr>(axis))
    return static_cast<size_t>(named.getValue());
  return axis ? std::min<size_t>(cast<IntegerAttr>(axis).getInt(), 2) : 0;
}

/// `known` if that says anything, and else sizes for the axes that are asked
/// about. It is empty if none is.
Shape makeUpSizes(func::FuncOp function, bool ofWorkgroups, Shape known) {
  constexpr int64_t kMostThreads = 1024;
  int64_t lanes =
      function->getAttrOfType<IntegerAttr>(kWaveSizeAttribute).getInt();
  Shape sizes;
  for (auto [op, query] : queriesOf(function)) {
    if ((query.of == Query::Of::Workgroup) != ofWorkgroups)
      continue;
    sizes.resize(3, 1);
    size_t axis = axisOf(op);
    int64_t size = ofWorkgroups || axis > 0 ? 2 : lanes;
    if (auto bound = op->getAttrOfType<IntegerAttr>("upper_bound");
        bound && query.of <= Query::Of::Thread)
      size = std::min(bound.getInt(), ofWorkgroups ? size : kMostThreads);
    sizes[axis] = size;
  }
  known.resize(known.empty() ? 0 : 3, 1);
  return sizes.empty() || known.empty() ? sizes : known;
}

/// The size of a dynamic dimension, at which the largest binding can still be
/// run.
int64_t sizeFor(func::FuncOp function) {
  size_t most = 0;
  for (Operation *subspan : opsNamed(function, "hal.interface.binding.subspan"))
    if (auto type = dyn_cast<MemRefType>(subspan->getResult(0).getType()))
      most = std::max(most, type.getNumDynamicDims());
  return std::array{70, 70, 70, 18, 8, 4}[std::min<size_t>(most, 5)];
}

bool threadsMeetIn(func::FuncOp function) {
  return function
      .walk([](Operation *op) {
        return WalkResult(
            failure(isa<gpu::BarrierOp, gpu::ShuffleOp, gpu::SubgroupReduceOp,
                        gpu::AllReduceOp, gpu::WarpExecuteOnLane0Op>(op) ||
                    (llvm::is_contained({"amdgpu", "rocdl"},
                                        op->getName().getDialectNamespace()) &&
                     !isNamed(op, "amdgpu.fat_raw_buffer_cast")) ||
                    isNamed(op, "iree_gpu.value_barrier")));
      })
      .wasInterrupted();
}

/// A pass may know more of the launch than could be read here.
bool contradictsSizes(func::FuncOp function, const Surroundings &surroundings) {
  return llvm::any_of(queriesOf(function), [&](const auto &each) {
    const auto &[op, query] = each;
    const Shape &sizes = query.of == Query::Of::Workgroup
                             ? surroundings.workgroups
                             : surroundings.threads;
    auto bound = op->template getAttrOfType<IntegerAttr>("upper_bound");
    return bound && query.of <= Query::Of::Thread && !sizes.empty() &&
           bound.getInt() < sizes[axisOf(op)];
  });
}

/// Such a hint rearranges the memory, which only its users may then look at.
bool swizzlesOuterMemory(func::FuncOp function) {
  return llvm::any_of(opsNamed(function, "iree_codegen.swizzle_hint"),
                      [](Operation *hint) {
                        return isa<MemRefType>(hint->getOperand(0).getType()) &&
                               isa<BlockArgument>(hint->getOperand(0));
                      });
}

llvm::Error takeIdsAsArguments(func::FuncOp function,
                               const Surroundings &surroundings) {
  const Shape &threads = surroundings.threads;
  if (!threads.empty() && threadsMeetIn(function))
    return unsupported("its threads meet, and only one of them is run");
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, value);
  };
  auto idsBelow = [&](ArrayRef<int64_t> sizes) {
    return llvm::map_to_vector(sizes, [&](int64_t size) -> Value {
      return arith::RemUIOp::create(
          builder,
          function.front().addArgument(builder.getIndexType(),
                                       builder.getLoc()),
          number(size));
    });
  };
  SmallVector<Value> workgroup = idsBelow(surroundings.workgroups);
  SmallVector<Value> thread = idsBelow(threads);
  int64_t lanes =
      function->getAttrOfType<IntegerAttr>(kWaveSizeAttribute).getInt();
  auto answer = [&](const Query &query, size_t axis) -> Value {
    if (query.of == Query::Of::Workgroup)
      return query.isCount ? number(surroundings.workgroups[axis])
                           : workgroup[axis];
    if (query.of == Query::Of::Thread)
      return query.isCount ? number(threads[axis]) : thread[axis];
    bool ofLane = query.of == Query::Of::Lane;
    if (query.isCount)
      return number(
          ofLane ? lanes
                 : llvm::divideCeilSigned(llvm::product_of(threads), lanes));
    Value linear = thread[2];
    for (size_t inner : {1, 0})
      linear = arith::AddIOp::create(
          builder,
          arith::MulIOp::create(builder, linear, number(threads[inner])),
          thread[inner]);
    if (ofLane)
      return arith::RemUIOp::create(builder, linear, number(lanes));
    return arith::DivUIOp::create(builder, linear, number(lanes));
  };
  auto queries = queriesOf(function);
  for (auto [op, query] : queries) {
    if ((query.of == Query::Of::Workgroup ? workgroup : thread).empty())
      return unsupported("it now has results for each thread or workgroup");
    op->getResult(0).replaceAllUsesWith(answer(query, axisOf(op)));
  }
  for (auto [op, query] : queries)
    op->erase();
  return llvm::Error::success();
}

bool looksLikeKernel(StringRef text, func::FuncOp function) {
  return needsThreads(function) ||
         llvm::any_of(ArrayRef<StringRef>{"\"hal.interface.", "iree_codegen.",
                                          "iree_gpu.", "iree_vector_ext."},
                      [&](StringRef word) { return text.contains(word); });
}

SmallVector<gpu::WarpExecuteOnLane0Op> warpOpsOf(func::FuncOp function) {
  SmallVector<gpu::WarpExecuteOnLane0Op> ops;
  function.walk([&](gpu::WarpExecuteOnLane0Op op) {
    if (!op->getParentOfType<gpu::LaunchOp>())
      ops.push_back(op);
  });
  return ops;
}

std::map<unsigned, int64_t> makeUpArguments(func::FuncOp function) {
  // In bytes, and a multiple of any element's size.
  constexpr int64_t kOffset = 256;
  std::map<unsigned, int64_t> values;
  auto bind = [&](Value start, int64_t value) {
    llvm::SetVector<Value> sources;
    sources.insert(start);
    for (size_t next = 0; next < sources.size(); ++next)
      if (Operation *op = sources[next].getDefiningOp())
        sources.insert_range(op->getOperands());
      else if (auto argument = cast<BlockArgument>(sources[next]);
               argument.getOwner() == &function.front() &&
               argument.getType().isIntOrIndex())
        values.try_emplace(argument.getArgNumber(), value);
  };
  function.walk([&](Operation *op) {
    bool isSubspan = isNamed(op, "hal.interface.binding.subspan");
    if (isSubspan || isNamed(op, kCountHint) ||
        op->getName().getStringRef().ends_with(".workload.ordinal"))
      for (OpOperand &operand : op->getOpOperands())
        bind(operand.get(), isSubspan && operand.getOperandNumber() <
                                             operandGroup(op, 0).size()
                                ? kOffset
                                : sizeFor(function));
  });
  return values;
}

void bindArguments(func::FuncOp function, const Surroundings &surroundings) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  for (BlockArgument argument : function.getArguments()) {
    if (auto bound = surroundings.boundArguments.find(argument.getArgNumber());
        bound != surroundings.boundArguments.end() &&
        argument.getType().isIntOrIndex())
      argument.replaceAllUsesWith(arith::ConstantOp::create(
          builder, builder.getIntegerAttr(argument.getType(), bound->second)));
    if (surroundings.laneArguments.contains(argument.getArgNumber()) &&
        argument.getType().isIndex())
      argument.replaceAllUsesWith(gpu::LaneIdOp::create(builder, nullptr));
  }
}

Expected<LaunchSizes> settle(Kernel &kernel, const Surroundings &surroundings) {
  Expected<LaunchSizes> sizes = kernel.settle(surroundings.interface);
  for (Operation *hint : opsNamed(*kernel.program, kCountHint))
    hint->erase();
  int64_t waveSize = surroundings.waveSize;
  kernel.function.walk([&](gpu::LaneIdOp lane) {
    if (!waveSize && lane.getUpperBound() == 64)
      waveSize = 64;
  });
  if (waveSize)
    kernel.function->setAttr(
        kWaveSizeAttribute,
        Builder(kernel.function).getI64IntegerAttr(waveSize));
  return sizes;
}

/// It has become the code of one thread, as its layouts said.
bool isDistributed(func::FuncOp function, const Surroundings &surroundings) {
  return surroundings.layouts.subgroups > 0 && surroundings.threads.empty() &&
         (!opsNamed(function, "iree_vector_ext.to_simd").empty() ||
          !opsNamed(function, "iree_vector_ext.to_simt").empty() ||
          llvm::any_of(queriesOf(function), [](const auto &each) {
            return each.second.of != Query::Of::Workgroup;
          }));
}

} // namespace

bool needsThreads(func::FuncOp function) {
  return !queriesOf(function).empty() || !warpOpsOf(function).empty();
}

Expected<Surroundings> surroundingsOf(StringRef text, MLIRContext &context,
                                      StringRef name) {
  Surroundings surroundings{{name.str()}};
  std::string own = keepFunction(text, name);
  if (own.empty())
    return surroundings;
  AnyDialect anyDialect(context);
  Expected<Kernel> kernel = Kernel::parse(own, context, name);
  if (!kernel)
    return kernel.takeError();
  func::FuncOp function = kernel->function;
  surroundings.isKernel = looksLikeKernel(own, function);
  if (!surroundings.isKernel)
    return surroundings;
  if (swizzlesOuterMemory(function))
    return unsupported("a swizzle_hint rearranges one of its arguments");
  surroundings.layouts = VectorLayouts(function);
  // A transform script may name the size, and 64 is what IREE's take otherwise.
  if (Shape lanes = numbersAfter(text, "subgroup_size");
      surroundings.layouts.subgroups > 0)
    surroundings.waveSize = lanes.empty() ? 64 : lanes.front();
  for (gpu::WarpExecuteOnLane0Op op : warpOpsOf(function)) {
    surroundings.waveSize = static_cast<int64_t>(op.getWarpSize());
    if (auto lane = dyn_cast<BlockArgument>(op.getLaneid());
        lane && lane.getOwner() == &function.front())
      surroundings.laneArguments.insert(lane.getArgNumber());
  }
  surroundings.boundArguments = makeUpArguments(function);
  bindArguments(function, surroundings);
  if (llvm::Error error =
          kernel->interfaceFor(makeUpConstants(function, sizeFor(function)))
              .moveInto(surroundings.interface))
    return error;
  Expected<LaunchSizes> sizes = settle(*kernel, surroundings);
  if (!sizes)
    return sizes.takeError();
  surroundings.workgroups = makeUpSizes(function, true, sizes->workgroups);
  surroundings.threads = makeUpSizes(function, false, sizes->threads);
  bool areApart = !surroundings.threads.empty() && !threadsMeetIn(function);
  surroundings.runsOneThread =
      function.getNumResults() > 0
          ? areApart || !surroundings.workgroups.empty()
          : areApart && sizes->threads.empty();
  return surroundings;
}

Expected<Program> readLoneFunction(StringRef text, MLIRContext &context,
                                   const Surroundings &surroundings) {
  AnyDialect anyDialect(context);
  const KernelInterface &interface = surroundings.interface;
  Expected<Kernel> kernel = Kernel::parse(text, context, interface.function);
  if (!kernel)
    return kernel.takeError();
  func::FuncOp function = kernel->function;
  if (!surroundings.isKernel && !looksLikeKernel(text, function))
    return std::move(kernel->program);
  bindArguments(function, surroundings);
  Expected<LaunchSizes> sizes = settle(*kernel, surroundings);
  if (!sizes)
    return sizes.takeError();
  if (sizes->workgroups.empty() && contradictsSizes(function, surroundings))
    return unsupported(
        "an id has a bound below the size that was made up for it");
  if (sizes->workgroups.empty())
    sizes->workgroups = surroundings.workgroups;
  sizes->hasOtherWorkgroups = !surroundings.workgroups.empty();
  bool hasLayouts =
      isDistributed(function, surroundings) && !sizes->hasOtherWorkgroups;
  if (!surroundings.threads.empty())
    sizes->threads = surroundings.threads;
  else if (hasLayouts && sizes->threads.empty())
    sizes->threads = {surroundings.waveSize * surroundings.layouts.subgroups};
  sizes->isDistributed |= hasLayouts || !surroundings.threads.empty();

  ThreadValues values(function, sizes->threads, surroundings.waveSize);
  bool runsOneThread =
      !hasLayouts &&
      (surroundings.runsOneThread ||
       (surroundings.threads.empty() && function.getNumResults() > 0));
  if (!runsOneThread && (hasLayouts || function.getNumResults() > 0) &&
      !function.getBody().hasOneBlock())
    return unsupported("threads return from several blocks");
  if (llvm::Error error = runsOneThread
                              ? takeIdsAsArguments(function, surroundings)
                          : hasLayouts ? values.distribute(surroundings.layouts)
                                       : values.keepApart())
    return error;
  if (llvm::Error error =
          launchThreads(function, runsOneThread ? LaunchSizes() : *sizes,
                        LaneOrder::AsWritten))
    return error;
  values.collect();
  if (llvm::Error error = bindBuffers(function, interface.arguments))
    return error;
  return std::move(kernel->program);
}

} // namespace shapefuzz::iree
