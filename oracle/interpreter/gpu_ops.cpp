// Launches, and what a thread knows of its place in one.

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "oracle/interpreter/device_memory.h"
#include "oracle/interpreter/gpu_threads.h"
#include "oracle/interpreter/memrefs.h"
#include "llvm/Support/Endian.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

template <typename Op>
Grid gridOf(const Execution &at, Op op) {
  auto sizesOf = [&](gpu::KernelDim3 sizes) {
    return Dim3{at.index(sizes.x), at.index(sizes.y), at.index(sizes.z)};
  };
  if (op.hasClusterSize())
    at.unsupported("it has clusters");
  Value sharedBytes = op.getDynamicSharedMemorySize();
  return {sizesOf(op.getGridSizeOperandValues()),
          sizesOf(op.getBlockSizeOperandValues()),
          sharedBytes ? at.index(sharedBytes) : 0};
}

/// Runs a kernel's region, whose last arguments are its workgroup memory and
/// then its private memory.
template <typename Op>
void runKernel(const Execution &thread, Op op) {
  auto bindMemory = [&](BlockArgument argument, bool isShared) {
    auto type = cast<MemRefType>(argument.getType());
    thread.shaped(thread.arguments()[argument.getArgNumber()]) =
        isShared ? workgroupMemRef(thread, argument.getAsOpaquePointer(), type,
                                   type.getShape())
                 : allocateMemRef(thread, type, type.getShape());
  };
  const auto &[workgroupMemory, privateMemory] = thread.cached([&] {
    return std::pair(op.getWorkgroupAttributions(),
                     op.getPrivateAttributions());
  });
  for (BlockArgument argument : workgroupMemory)
    bindMemory(argument, /*isShared=*/true);
  for (BlockArgument argument : privateMemory)
    bindMemory(argument, /*isShared=*/false);
  thread.run();
  thread.unwindStack(0);
}

void launch(Execution &at, gpu::LaunchOp op) {
  Grid grid = gridOf(at, op);
  runGrid(at, grid, at.frame, [&](Frame &frame) {
    Execution thread(at.machine, frame, at.instruction);
    Slots arguments = at.arguments();
    for (const Dim3 &numbers : {frame.thread->blockId, frame.thread->threadId,
                                grid.blocks, grid.threads})
      for (int64_t number : numbers)
        thread.scalar(arguments.consume_front()) = Scalar::ofInteger(number);
    runKernel(thread, op);
  });
}

bool contradicts(std::optional<ArrayRef<int32_t>> known, const Dim3 &sizes) {
  return known && !llvm::equal(*known, sizes);
}

void interpretKernel(const Execution &at, gpu::LaunchFuncOp op,
                     const Grid &grid) {
  const Function &kernel = *at.instruction.callee;
  auto function = dyn_cast<gpu::GPUFuncOp>(kernel.root.op);
  if (!function)
    return at.unsupported("its kernel is no gpu.func");
  if (contradicts(function.getKnownBlockSize(), grid.threads) ||
      contradicts(function.getKnownGridSize(), grid.blocks))
    return at.undefined("the kernel is declared for other sizes");
  Frame start(kernel, *at.frame.strand);
  Execution entry(at.machine, start, kernel.root);
  entry.bind(entry.arguments(), at.take(at.slots(op.getKernelOperands())));
  runGrid(at, grid, start, [&](Frame &frame) {
    runKernel(Execution(at.machine, frame, kernel.root), function);
  });
}

void addArgument(KernelLaunch &launch, uint64_t bits, size_t bytes = 8) {
  auto &argument = launch.arguments.emplace_back(sizeof(bits));
  llvm::support::endian::write64le(argument.data(), bits);
  argument.resize(bytes);
}

void addMemRef(const Execution &at, KernelLaunch &launch, const Shaped &view) {
  if (view.buffer->status != Buffer::Status::OnDevice &&
      !at.makeLive(*view.buffer))
    return;
  llvm::Expected<DeviceAddress> address =
      moveToDevice(*view.buffer, *at.machine.options.launcher);
  if (!address)
    return at.fail(address.takeError());
  addArgument(launch, *address);
  addArgument(launch, *address + view.base * view.type().byteSize());
  addArgument(launch, view.offset - view.base);
  for (int64_t number : llvm::concat<const int64_t>(view.sizes, view.strides))
    addArgument(launch, number);
}

void launchOnDevice(const Execution &at, gpu::LaunchFuncOp op,
                    const Grid &grid) {
  auto binary = SymbolTable::lookupNearestSymbolFrom<gpu::BinaryOp>(
      op, op.getKernelModuleName());
  if (!binary || !at.machine.options.launcher)
    return at.unsupported("its kernel is compiled, and there is no device");
  KernelLaunch launch = {
      cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject().getValue(),
      op.getKernelName().getValue()};
  for (size_t dim = 0; dim < 3; ++dim) {
    if (!llvm::isUInt<32>(grid.blocks[dim]) ||
        !llvm::isUInt<32>(grid.threads[dim]))
      return at.undefined("a grid or block size is out of range");
    if (grid.blocks[dim] == 0 || grid.threads[dim] == 0)
      return;
    launch.blocks[dim] = grid.blocks[dim];
    launch.threads[dim] = grid.threads[dim];
  }
  launch.dynamicSharedBytes = grid.dynamicSharedBytes;
  for (const Slot &operand : at.slots(op.getKernelOperands())) {
    if (isa<MemRefType>(operand.value.getType()))
      addMemRef(at, launch, at.shaped(operand));
    else if (operand.isShaped)
      at.unsupported("an argument is no scalar or ranked memref");
    else
      addArgument(launch, at.scalar(operand).encode(operand.type),
                  operand.type.byteSize());
  }
  if (at.failed())
    return;
  if (llvm::Error error = at.machine.options.launcher->launch(launch))
    at.fail(std::move(error));
}

void launchFunc(Execution &at, gpu::LaunchFuncOp op) {
  Grid grid = gridOf(at, op);
  if (at.instruction.callee)
    interpretKernel(at, op, grid);
  else if (!at.failed())
    launchOnDevice(at, op, grid);
}

const GpuThread *threadOf(const Execution &at) {
  if (!at.frame.thread)
    at.unsupported("it is outside any kernel");
  return at.frame.thread;
}

int64_t query(const GpuThread &thread, gpu::ThreadIdOp op) {
  return thread.threadId[llvm::to_underlying(op.getDimension())];
}
int64_t query(const GpuThread &thread, gpu::BlockIdOp op) {
  return thread.blockId[llvm::to_underlying(op.getDimension())];
}
int64_t query(const GpuThread &thread, gpu::BlockDimOp op) {
  return thread.grid->threads[llvm::to_underlying(op.getDimension())];
}
int64_t query(const GpuThread &thread, gpu::GridDimOp op) {
  return thread.grid->blocks[llvm::to_underlying(op.getDimension())];
}
int64_t query(const GpuThread &thread, gpu::GlobalIdOp op) {
  size_t dim = llvm::to_underlying(op.getDimension());
  return thread.blockId[dim] * thread.grid->threads[dim] + thread.threadId[dim];
}
int64_t query(const GpuThread &thread, gpu::LaneIdOp) { return thread.lane(); }
int64_t query(const GpuThread &thread, gpu::SubgroupIdOp) {
  return thread.number / thread.subgroupSize;
}
int64_t query(const GpuThread &thread, gpu::SubgroupSizeOp) {
  return thread.subgroupSize;
}
int64_t query(const GpuThread &thread, gpu::NumSubgroupsOp) {
  return llvm::divideCeil(*countElements(thread.grid->threads),
                          thread.subgroupSize);
}

/// An id is below its `upper_bound`, and a size may equal it.
template <typename Op, bool IsSize = false>
void place(Execution &at, Op op) {
  const GpuThread *thread = threadOf(at);
  if (!thread)
    return;
  int64_t value = query(*thread, op);
  if (IntegerAttr bound = op.getUpperBoundAttr();
      bound && value - IsSize >= bound.getInt())
    at.undefined(llvm::Twine(value) + " breaks its upper bound");
  at.setIndex(value);
}

void dynamicSharedMemory(Execution &at, gpu::DynamicSharedMemoryOp op) {
  if (const GpuThread *thread = threadOf(at))
    at.set(workgroupMemRef(at, thread->grid, op.getType(),
                           thread->grid->dynamicSharedBytes));
}

} // namespace

void addGpuOps(OpTable &table) {
  table.add<launch, launchFunc, dynamicSharedMemory, place<gpu::ThreadIdOp>,
            place<gpu::BlockIdOp>, place<gpu::GlobalIdOp>, place<gpu::LaneIdOp>,
            place<gpu::SubgroupIdOp>, place<gpu::BlockDimOp, true>,
            place<gpu::GridDimOp, true>, place<gpu::SubgroupSizeOp, true>,
            place<gpu::NumSubgroupsOp, true>>();
  table.addInert({"gpu.terminator", "gpu.return", "gpu.yield", "gpu.wait",
                  "amdgpu.sched_barrier"});
}

} // namespace shapefuzz::interpreter
