#include "targets/iree/kernels/lone_function.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/kernel_marks.h"
#include "targets/iree/kernels/kernel.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz::iree {

using namespace mlir;
using llvm::Expected;

namespace {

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

bool meetsOtherThreads(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name.contains("barrier") && !name.starts_with("util.") &&
                 !name.ends_with("fusion_barrier")
             ? true
             : isa<gpu::ShuffleOp, gpu::SubgroupReduceOp, gpu::AllReduceOp>(op);
}

llvm::Error takeIdsAsArguments(func::FuncOp function,
                               const Surroundings &surroundings) {
  const Shape &threads = surroundings.threads;
  if (!threads.empty() &&
      function
          .walk([](Operation *op) {
            return WalkResult(failure(meetsOtherThreads(op)));
          })
          .wasInterrupted())
    return unsupported("threads that meet each have results of their own");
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
  for (auto [op, query] : queriesOf(function)) {
    if ((query.of == Query::Of::Workgroup ? workgroup : thread).empty())
      return unsupported("it now has results for each thread or workgroup");
    op->getResult(0).replaceAllUsesWith(answer(query, axisOf(op)));
    op->erase();
  }
  return llvm::Error::success();
}

bool looksLikeKernel(StringRef text, func::FuncOp function) {
  return needsThreads(function) ||
         llvm::any_of(ArrayRef<StringRef>{"\"hal.interface.", "iree_codegen.",
                                          "iree_gpu.", "iree_vector_ext."},
                      [&](StringRef word) { return text.contains(word); });
}

} // namespace

bool needsThreads(func::FuncOp function) {
  return !queriesOf(function).empty();
}

Expected<Surroundings> surroundingsOf(StringRef text, MLIRContext &context,
                                      StringRef function) {
  Surroundings surroundings{{function.str()}};
  if (text.empty())
    return surroundings;
  AnyDialect anyDialect(context);
  Expected<Kernel> kernel = Kernel::parse(text, context, function);
  if (!kernel)
    return kernel.takeError();
  surroundings.isKernel = looksLikeKernel(text, kernel->function);
  if (!surroundings.isKernel)
    return surroundings;
  if (llvm::Error error = kernel
                              ->interfaceFor(makeUpConstants(
                                  kernel->function, sizeFor(kernel->function)))
                              .moveInto(surroundings.interface))
    return error;
  Expected<LaunchSizes> sizes = kernel->settle(surroundings.interface);
  if (!sizes)
    return sizes.takeError();
  surroundings.workgroups =
      makeUpSizes(kernel->function, true, sizes->workgroups);
  surroundings.threads = makeUpSizes(kernel->function, false, sizes->threads);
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
  Expected<LaunchSizes> sizes = kernel->settle(interface);
  if (!sizes)
    return sizes.takeError();
  if (!surroundings.workgroups.empty() && sizes->workgroups.empty())
    sizes->workgroups = surroundings.workgroups;
  if (!surroundings.threads.empty()) {
    sizes->threads = surroundings.threads;
    sizes->isDistributed = true;
  }
  sizes->hasOtherWorkgroups = !surroundings.workgroups.empty();
  if (function.getNumResults() > 0) {
    if (llvm::Error error = takeIdsAsArguments(function, surroundings))
      return error;
    *sizes = {};
  }
  if (llvm::Error error = launchThreads(function, *sizes, LaneOrder::AsWritten))
    return error;
  if (llvm::Error error = bindBuffers(function, interface.arguments))
    return error;
  return std::move(kernel->program);
}

} // namespace shapefuzz::iree
