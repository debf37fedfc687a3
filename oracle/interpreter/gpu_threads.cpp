#include "oracle/interpreter/gpu_threads.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "oracle/interpreter/kernel_marks.h"
#include "oracle/interpreter/parallel_loop.h"
#include "oracle/interpreter/workgroup_sample.h"
#include "llvm/Support/FormatVariadic.h"

#include <boost/context/fiber.hpp>

namespace shapefuzz::interpreter {

using namespace mlir;
using boost::context::fiber;

namespace {

constexpr int64_t kMaxThreadsInBlock = 1024;
/// Only the pages that a thread touches cost memory.
constexpr size_t kStackBytes = 1 << 20;

/// The subgroup size that `op` is written for, if it tells.
std::optional<int64_t> impliedSubgroupSize(Operation *op) {
  if (isa<amdgpu::WMMAOp>(op))
    return 32;
  if (isa<amdgpu::MFMAOp>(op))
    return 64;
  if (auto warp = dyn_cast<gpu::WarpExecuteOnLane0Op>(op))
    return warp.getWarpSize();
  llvm::APInt width;
  if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
    if (matchPattern(shuffle.getWidth(), m_ConstantInt(&width)))
      return width.getZExtValue();
  return std::nullopt;
}

int64_t subgroupSizeFor(const Execution &launch) {
  if (launch.machine.options.subgroupSize)
    return std::max(*launch.machine.options.subgroupSize, 1U);
  if (launch.machine.waveSize)
    return *launch.machine.waveSize;
  const Instruction &kernel = launch.instruction.callee
                                  ? launch.instruction.callee->root
                                  : launch.instruction;
  int64_t widest = 0;
  if (kernel.waitsForSubgroup)
    kernel.op->walk([&](Operation *op) {
      widest = std::max(widest, impliedSubgroupSize(op).value_or(0));
    });
  return widest > 0 && widest <= 32 ? 32 : 64;
}

Dim3 coordinates(int64_t number, const Dim3 &sizes) {
  return {number % sizes[0], number / sizes[0] % sizes[1],
          number / sizes[0] / sizes[1]};
}

/// Stacks outlive launches, as mapping fresh ones costs more than most kernels.
class StackPool {
public:
  boost::context::stack_context allocate() {
    if (spare().empty())
      return boost::context::fixedsize_stack(kStackBytes).allocate();
    return spare().pop_back_val();
  }
  void deallocate(boost::context::stack_context &stack) {
    spare().push_back(stack);
  }

private:
  struct Stacks : llvm::SmallVector<boost::context::stack_context> {
    ~Stacks() {
      for (boost::context::stack_context &stack : *this)
        boost::context::fixedsize_stack(kStackBytes).deallocate(stack);
    }
  };
  static Stacks &spare() {
    thread_local Stacks stacks;
    return stacks;
  }
};

class Thread : public GpuThread {
public:
  explicit Thread(Frame start) : frame(std::move(start)) {
    frame.strand = &strand;
    frame.thread = this;
    frame.stack.clear();
  }

  /// Runs `body` on a stack of its own until it waits or ends.
  void start(llvm::function_ref<void(Frame &)> body) {
    self = fiber(std::allocator_arg, StackPool(), [this, body](fiber &&from) {
      scheduler = std::move(from);
      body(frame);
      return std::move(scheduler);
    });
    proceed();
  }
  void proceed() {
    waiting = nullptr;
    self = std::move(self).resume();
  }
  void waitAt(const Execution &at) override {
    if (waiting || !scheduler)
      return at.unsupported("it waits for threads that cannot join it");
    waiting = &at;
    scheduler = std::move(scheduler).resume();
  }
  bool waitsIn(Scope scope) const {
    return waiting && waiting->instruction.semantics->scope == scope;
  }

  Frame frame;
  Strand strand;
  /// Null while it runs, and once it has ended.
  const Execution *waiting = nullptr;

private:
  fiber self;
  fiber scheduler;
};

/// Lets the threads of one block past the ops at which they wait.
class Scheduler {
public:
  Scheduler(Machine &machine, llvm::MutableArrayRef<Thread> threads)
      : machine(machine), threads(threads) {}

  void run(llvm::function_ref<void(Frame &)> body) {
    runSubgroups([&](Thread &thread) { thread.start(body); });
    while (releaseWorkgroup()) {
    }
    // After a failure, each thread returns from its regions at once.
    for (Thread &thread : threads)
      while (thread.waiting)
        thread.proceed();
  }

private:
  /// Takes one subgroup after another up to its next barrier.
  void runSubgroups(llvm::function_ref<void(Thread &)> resume) {
    int64_t size = threads.front().subgroupSize;
    int64_t count = llvm::divideCeil(threads.size(), size);
    for (int64_t turn = 0; turn < count; ++turn) {
      auto subgroup = threads.drop_front(inTurn(machine, turn, count) * size)
                          .take_front(size);
      for (size_t lane = 0; lane < subgroup.size(); ++lane)
        resume(subgroup[inTurn(machine, lane, subgroup.size())]);
      while (releaseSubgroup(subgroup, Scope::Lockstep) ||
             releaseSubgroup(subgroup, Scope::Subgroup)) {
      }
    }
  }

  bool releaseSubgroup(llvm::MutableArrayRef<Thread> subgroup, Scope scope) {
    // Lanes that took a branch are behind those that skipped it.
    const Instruction *earliest = nullptr;
    for (Thread &thread : subgroup)
      if (thread.waitsIn(scope) &&
          (!earliest || thread.waiting->instruction.order < earliest->order))
        earliest = &thread.waiting->instruction;
    if (!earliest || machine.failure)
      return false;
    auto lanes = lanesAt(subgroup, earliest);
    lanes.resize(subgroup.front().subgroupSize);
    earliest->semantics->collective(lanes);
    bool orders = scope == Scope::Lockstep &&
                  earliest->op->hasAttr(kOrdersLanesAttribute);
    uint32_t now = machine.clock += orders;
    for (size_t turn = 0; turn < subgroup.size(); ++turn) {
      int64_t lane = inTurn(machine, turn, subgroup.size());
      if (!lanes[lane])
        continue;
      Thread &thread = subgroup[lane];
      thread.strand.resume(machine.clock);
      if (orders)
        thread.strand.keepStep(now);
      thread.proceed();
    }
    return true;
  }

  bool releaseWorkgroup() {
    Thread *first = llvm::find_if(threads, std::mem_fn(&Thread::waiting));
    if (first == threads.end() || machine.failure)
      return false;
    auto lanes = lanesAt(threads, &first->waiting->instruction);
    if (auto *absent = llvm::find(lanes, nullptr); absent != lanes.end()) {
      first->waiting->undefined(
          llvm::formatv("thread {0} reaches it and thread {1} does not",
                        first->number, absent - lanes.begin()));
      return false;
    }
    first->waiting->instruction.semantics->collective(lanes);
    uint32_t now = ++machine.clock;
    bool isLocal =
        first->waiting->instruction.op->hasAttr(kLocalBarrierAttribute);
    runSubgroups([&](Thread &thread) {
      thread.strand.passBarrier(now, isLocal);
      thread.proceed();
    });
    return true;
  }

  static llvm::SmallVector<const Execution *, 64>
  lanesAt(llvm::ArrayRef<Thread> group, const Instruction *instruction) {
    return llvm::map_to_vector<64>(group, [&](const Thread &thread) {
      bool isThere =
          thread.waiting && &thread.waiting->instruction == instruction;
      return isThere ? thread.waiting : nullptr;
    });
  }

  Machine &machine;
  llvm::MutableArrayRef<Thread> threads;
};

} // namespace

void runGrid(const Execution &launch, const Grid &grid, const Frame &start,
             llvm::function_ref<void(Frame &)> body) {
  if (std::min(*llvm::min_element(grid.blocks),
               *llvm::min_element(grid.threads)) < 0)
    return launch.undefinedInPractice(
        "a grid or block size is negative",
        "a launch has a negative size: GPU runtimes refuse it, but the GPU "
        "dialect does not say what it means");
  int64_t count = countElements(grid.threads).value_or(kMaxThreadsInBlock + 1);
  if (count > kMaxThreadsInBlock)
    return launch.unsupported("a block has more than 1024 threads");
  if (count == 0)
    return;

  const Instruction &kernel = launch.instruction;
  bool waits = kernel.waitsForSubgroup || kernel.waitsForWorkgroup ||
               (kernel.callee && (kernel.callee->root.waitsForSubgroup ||
                                  kernel.callee->root.waitsForWorkgroup));
  int64_t subgroupSize = subgroupSizeFor(launch);
  // Threads that never wait run one after another, and can share a frame.
  std::vector<Thread> threads;
  threads.reserve(waits ? count : 1);
  for (int64_t i = 0; i < (waits ? count : 1); ++i)
    threads.emplace_back(start);

  Machine &machine = launch.machine;
  ParallelLoop blocks(launch);
  Shape sizes(llvm::reverse(grid.blocks));
  bool samples = isa<gpu::LaunchOp>(kernel.op) && maySample(launch);
  forEachWorkgroup(launch, sizes, samples, [&](const Shape &block) {
    blocks.startIteration();
    if (!launch.frame.thread && !isa<scf::ForallOp>(kernel.op))
      machine.workgroupMemory.clear();
    uint32_t now = machine.clock;
    for (int64_t step = 0; step < count && !launch.failed(); ++step) {
      int64_t number = inTurn(machine, step, count);
      Thread &thread = threads[waits ? number : 0];
      thread.grid = &grid;
      thread.subgroupSize = subgroupSize;
      thread.blockId = {block[2], block[1], block[0]};
      thread.threadId = coordinates(number, grid.threads);
      thread.number = number;
      thread.strand = *launch.frame.strand;
      thread.strand.becomeThread(number, subgroupSize, now);
      if (!waits)
        body(thread.frame);
    }
    if (waits)
      Scheduler(machine, threads).run(body);
  });
}

void runCollectively(Execution &at) {
  if (at.frame.thread)
    return at.frame.thread->waitAt(at);
  // Before loops are mapped to threads, each block is one thread.
  if (at.instruction.semantics->scope == Scope::Workgroup)
    return at.instruction.semantics->collective({&at});
  at.unsupported("it is outside any kernel or loop over threads");
}

} // namespace shapefuzz::interpreter
