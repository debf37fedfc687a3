#include "oracle/interpreter/workgroup_sample.h"

#include "oracle/interpreter/parallel_loop.h"

#include <numeric>

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

constexpr uint64_t kStepsForMore = 2'000'000;

bool readsNoMemory(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name == "memref.dealloc" || name == "iree_codegen.store_to_buffer" ||
         name.ends_with(".dispatch.tensor.store") ||
         !op->walk([](Operation *inner) {
              return WalkResult(failure(llvm::any_of(
                  inner->getOperandTypes(), llvm::IsaPred<BaseMemRefType>)));
            }).wasInterrupted();
}

/// Zero if that is not known, or overflows.
int64_t productOf(Indices sizes) {
  int64_t product = 1;
  for (int64_t size : sizes)
    if (size < 0 || llvm::MulOverflow(product, size, product))
      return 0;
  return product;
}

/// It visits each of `count` places before any comes again, and spreads them.
int64_t strideFor(int64_t count) {
  auto stride = static_cast<int64_t>(static_cast<double>(count) * 0.618);
  while (std::gcd(stride, count) != 1)
    ++stride;
  return stride;
}

} // namespace

Datum makeRepeatingArgument(const Execution &at, const Slot &argument,
                            const Tensor &pattern) {
  auto elements = llvm::map_to_vector(pattern.elements, [&](uint64_t bits) {
    return Scalar::decode(bits, argument.declared);
  });
  if (!argument.isShaped)
    return {elements.front()};
  auto memref = dyn_cast<MemRefType>(argument.value.getType());
  if (!argument.staticSizes || productOf(*argument.staticSizes) == 0 ||
      (memref && (!memref.getLayout().isIdentity() ||
                  isa<VectorType>(memref.getElementType())))) {
    at.unsupported("an argument has a dynamic shape or a layout");
    return {{}, at.create(argument.type, {})};
  }
  Indices sizes = *argument.staticSizes;
  if (!memref) {
    Shaped value = at.create(argument.type, sizes);
    for (auto [position, element] : llvm::enumerate(value.buffer->elements))
      element = elements[position % elements.size()];
    return {{}, std::move(value)};
  }
  BufferRef buffer = at.create(argument.type, 0).buffer;
  buffer->isMemory = true;
  buffer->sparse = std::make_unique<SparseElements>(
      productOf(sizes), std::vector(elements.begin(), elements.end()));
  return {{}, {buffer, 0, Shape(sizes), rowMajorStrides(sizes)}};
}

bool maySample(const Execution &at) {
  Operation *loop = at.instruction.op;
  return at.machine.options.samplesWorkgroups &&
         at.machine.allWorkgroups == 0 &&
         isa<func::FuncOp>(loop->getParentOp()) && at.frame.depth == 1 &&
         loop->getParentRegion()->hasOneBlock() &&
         std::all_of(std::next(loop->getIterator()), loop->getBlock()->end(),
                     [](Operation &op) { return readsNoMemory(&op); });
}

void forEachWorkgroup(const Execution &at, Indices counts, bool samples,
                      llvm::function_ref<void(const Shape &)> visit) {
  Machine &machine = at.machine;
  int64_t count = samples ? productOf(counts) : 0;
  if (count == 0)
    return at.forEachIndex(counts, [&](const Shape &turn) {
      visit(inTurn(machine, turn, counts));
    });
  machine.allWorkgroups = count;
  int64_t stride = strideFor(count);
  auto visitNumber = [&](int64_t number) {
    auto place = (static_cast<__int128>(number) * stride + count - 1) % count;
    visit(coordinatesOf(static_cast<int64_t>(place), counts));
  };
  int64_t &chosen = machine.sampledWorkgroups;
  if (machine.isMirrored) {
    for (int64_t number = chosen; number-- > 0 && !at.failed();)
      visitNumber(number);
    return;
  }
  for (uint64_t start = machine.steps;
       chosen < count && at.spend(1) &&
       (chosen < 2 || machine.steps - start < kStepsForMore);)
    visitNumber(chosen++);
}

std::vector<int64_t> computedPositions(const Shaped &output) {
  std::vector<int64_t> positions;
  if (const auto &sparse = output.buffer->sparse) {
    llvm::append_range(positions, llvm::make_first_range(sparse->stored));
    llvm::sort(positions);
  }
  for (auto [position, element] : llvm::enumerate(output.buffer->elements))
    if (!element.isSymbolic())
      positions.push_back(static_cast<int64_t>(position));
  return positions;
}

} // namespace shapefuzz::interpreter
