// Allocating, reading and writing memory. Views of it are in view_ops.cpp.

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/swizzles.h"
#include "oracle/interpreter/wide_floats.h"
#include "llvm/Support/SaveAndRestore.h"

namespace shapefuzz::interpreter {

using namespace mlir;

Shaped allocateMemRef(const Execution &at, MemRefType type, Indices sizes) {
  Shape allSizes(sizes);
  Type element = type.getElementType();
  if (auto vector = dyn_cast<VectorType>(element)) {
    if (!type.getLayout().isIdentity())
      at.unsupported("a memref of vectors has a layout");
    llvm::append_range(allSizes, vector.getShape());
    element = vector.getElementType();
  }
  ElementType scalar = *ElementType::of(element);
  Shaped memory =
      at.create(at.machine.options.widening ? widen(scalar) : scalar, allSizes);
  if (!type.getLayout().isIdentity() && !memory.empty() && !at.failed()) {
    auto [strides, offset] = type.getStridesAndOffset();
    // Dynamic strides step over all that the static ones cover.
    int64_t span = 1;
    for (auto [size, stride] : llvm::zip(sizes, strides))
      if (ShapedType::isStatic(stride))
        span += (size - 1) * std::min(std::abs(stride), kMaxElements);
    span = std::min(span, kMaxElements);
    for (size_t dim = sizes.size(); dim-- > 0;)
      memory.strides[dim] = ShapedType::isStatic(strides[dim])
                                ? strides[dim]
                                : std::exchange(span, span * sizes[dim]);
    memory.offset = ShapedType::isStatic(offset) ? offset : 0;
    auto extent = memory.extent();
    if (!extent || extent->first < -kMaxElements ||
        extent->second >= kMaxElements) {
      at.unsupported("a memref's layout spans too much memory");
      return memory;
    }
    memory.base = std::max<int64_t>(-extent->first, 0);
    memory.offset += memory.base;
    memory.buffer->resize(memory.base + extent->second + 1);
  }
  memory.buffer->isMemory = true;
  return memory;
}

Shaped copyToNewMemRef(const Execution &at, Type type, const Shaped &source) {
  auto ranked = dyn_cast<MemRefType>(type);
  if (!ranked)
    ranked = MemRefType::get(source.sizes, getElementTypeOrSelf(type));
  Shaped memory = allocateMemRef(at, ranked, source.sizes);
  at.copy(source, memory);
  return memory;
}

void deallocate(const Execution &at, const Shaped &memref) {
  if (memref.buffer->status == Buffer::Status::Freed)
    at.undefined("the memory has been freed already");
  else if (memref.buffer->isGlobal)
    at.undefined(memref.buffer->isConstant ? "the memory is constant"
                                           : "the memory is a global");
  memref.buffer->free();
}

bool isWorkgroupMemory(MemRefType type) {
  // ROCDL and NVVM both number it 3.
  auto number = dyn_cast_if_present<IntegerAttr>(type.getMemorySpace());
  return gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(type) ||
         (number && number.getValue() == 3);
}

Shaped workgroupMemRef(const Execution &at, const void *owner, MemRefType type,
                       Indices sizes) {
  Shaped &memory = at.machine.workgroupMemory[owner];
  if (memory.buffer && Indices(memory.sizes).take_front(sizes.size()) == sizes)
    return memory;
  BufferRef shared = memory.buffer;
  memory = allocateMemRef(at, type, sizes);
  // IREE gives all threads one allocation, as large as any of them asks for.
  if (shared && at.machine.waveSize) {
    shared->resize(
        std::max(shared->elements.size(), memory.buffer->elements.size()));
    memory.buffer = shared;
  }
  return memory;
}

void checkAlignment(const Execution &at, const Shaped &memref,
                    int64_t position) {
  auto [bytes, elementBytes] = at.cached([&] {
    Operation *op = at.instruction.op;
    auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
    const Slot *slot = llvm::find_if(
        at.instruction.operands, [](const Slot &each) { return each.layout; });
    return alignment ? std::pair<uint64_t, uint64_t>(alignment.getInt(),
                                                     slot->declared.byteSize())
                     : std::pair<uint64_t, uint64_t>(1, 1);
  });
  if (bytes > 1 && (position - memref.base) * elementBytes % bytes != 0)
    at.undefined("the address is not aligned to " + llvm::Twine(bytes) +
                 " bytes");
}

void checkAlignment(const Execution &at, const Shaped &memref,
                    Indices indices) {
  checkAlignment(at, memref, memref.positionOf(indices));
}

bool mayReadOutside(const Execution &at, Value source) {
  auto type = dyn_cast<MemRefType>(source.getType());
  return (at.machine.waveSize || !at.machine.options.isOriginal) && type &&
         isa_and_present<amdgpu::AddressSpaceAttr>(type.getMemorySpace());
}

void loadElement(const Execution &at, const Shaped &memref, Indices indices) {
  if (!at.result().isShaped)
    at.set(at.read(memref, indices));
  else if (at.checkBounds(memref, indices))
    at.set(at.materialize(memref.subscript(indices)));
}

void storeElement(const Execution &at, const Slot &value, const Shaped &memref,
                  Indices indices) {
  if (!value.isShaped)
    at.write(memref, indices, at.scalar(value));
  else if (at.checkBounds(memref, indices))
    at.copy(at.shaped(value), memref.subscript(indices));
}

namespace {

/// In IREE's kernels that holds before there are threads, and wherever the
/// memory is allocated.
bool isSharedByThreads(const Execution &at, MemRefType type) {
  return (at.frame.thread || at.machine.waveSize) && isWorkgroupMemory(type);
}

template <typename Op>
void allocate(Execution &at, Op op) {
  MemRefType type = op.getType();
  if (!op.getSymbolOperands().empty())
    return at.unsupported("its layout has symbols");
  Shape sizes = at.mixed(type.getShape(), op.getDynamicSizes());
  if (isSharedByThreads(at, type)) {
    Shaped shared = workgroupMemRef(at, op, type, sizes);
    noteSwizzle(at, shared, op->getDiscardableAttr(kSwizzleOfAllocation));
    return at.set(std::move(shared));
  }
  Shaped memory = allocateMemRef(at, type, sizes);
  if (std::is_same_v<Op, memref::AllocaOp>) {
    // A loop must not pile up allocations that nothing can reach any more.
    for (BufferRef &buffer :
         llvm::MutableArrayRef(at.frame.stack).take_back(64))
      if (buffer && buffer->UseCount() == 1)
        buffer.reset();
    at.frame.stack.push_back(memory.buffer);
  }
  at.set(std::move(memory));
}

template <typename Op>
void dealloc(Execution &at, Op op) {
  auto type = dyn_cast<MemRefType>(op.getMemref().getType());
  // A workgroup's memory lasts as long as the workgroup.
  if (!type || !isWorkgroupMemory(type))
    deallocate(at, at.shaped(op.getMemref()));
}

void realloc(Execution &at, memref::ReallocOp op) {
  Shaped from = at.shaped(op.getSource());
  Shaped memory = allocateMemRef(
      at, op.getType(),
      at.mixed(op.getType().getShape(), op->getOperands().drop_front()));
  Shaped to = memory;
  from.sizes[0] = to.sizes[0] = std::min(from.sizes[0], to.sizes[0]);
  at.copy(from, to);
  deallocate(at, from);
  at.set(std::move(memory));
}

void allocaScope(Execution &at, memref::AllocaScopeOp) {
  size_t kept = at.frame.stack.size();
  at.bind(at.instruction.results, at.runAndYield());
  at.unwindStack(kept);
}

// These two are the hottest ops, and MLIR's accessors would cost as much again.

void load(Execution &at, memref::LoadOp op) {
  Slots operands = at.instruction.operands;
  Shape indices = at.indices(operands.drop_front());
  const Shaped &memref = at.shaped(operands[0]);
  if (!memref.contains(indices) && !at.result().isShaped &&
      mayReadOutside(at, op.getMemRef()))
    return at.set(Scalar::poison());
  checkAlignment(at, memref, indices);
  loadElement(at, memref, indices);
}

void store(Execution &at, memref::StoreOp) {
  Slots operands = at.instruction.operands;
  Shape indices = at.indices(operands.drop_front(2));
  checkAlignment(at, at.shaped(operands[1]), indices);
  storeElement(at, operands[0], at.shaped(operands[1]), indices);
}

void copy(Execution &at, memref::CopyOp op) {
  const Shaped &from = at.shaped(op.getSource());
  const Shaped &to = at.shaped(op.getTarget());
  // Bufferization leaves such copies even where other threads write.
  if (from.buffer == to.buffer && from.offset == to.offset &&
      from.sizes == to.sizes && from.strides == to.strides &&
      from.buffer->status == Buffer::Status::Live)
    return;
  at.copy(from.buffer == to.buffer ? at.materialize(from) : from, to);
}

void gpuCopy(Execution &at, gpu::MemcpyOp op) {
  at.copy(at.shaped(op.getSrc()), at.shaped(op.getDst()));
}

void gpuSet(Execution &at, gpu::MemsetOp op) {
  const Shaped &memory = at.shaped(op.getDst());
  at.copy(at.asShaped(op.getValue()).broadcast(memory.sizes), memory);
}

/// Replaces an element and returns the old one, without racing. If `commutes`,
/// the final contents do not depend on the order of parallel updates.
void updateAtomically(const Execution &at, const Shaped &memory,
                      Indices indices, bool commutes,
                      llvm::function_ref<Scalar(const Scalar &)> update) {
  bool isParallel = at.frame.strand->isParallel();
  llvm::SaveAndRestore unwatched(memory.buffer->isMemory, false);
  Scalar old = at.read(memory, indices);
  at.write(memory, indices, update(old).notJudgedIf(isParallel && !commutes));
  at.set(old.notJudgedIf(isParallel));
}

void atomic(Execution &at, memref::AtomicRMWOp op) {
  const Shaped &memory = at.shaped(op.getMemref());
  const Scalar &value = at.scalar(op.getValue());
  std::optional<CombiningKind> kind = combiningKindOf(op.getKind());
  updateAtomically(at, memory, at.indices(op.getIndices()), kind.has_value(),
                   [&](const Scalar &old) {
                     return kind ? combine(*kind, old, value, memory.type())
                                 : value;
                   });
}

void genericAtomic(Execution &at, memref::GenericAtomicRMWOp op) {
  updateAtomically(at, at.shaped(op.getMemref()), at.indices(op.getIndices()),
                   /*commutes=*/false,
                   [&](const Scalar &old) { return at.apply(old); });
}

} // namespace

void addMemRefOps(OpTable &table) {
  table.add<allocate<memref::AllocOp>, allocate<memref::AllocaOp>,
            allocate<gpu::AllocOp>, dealloc<memref::DeallocOp>,
            dealloc<gpu::DeallocOp>, realloc, allocaScope, load, store, copy,
            gpuCopy, gpuSet, atomic, genericAtomic>();
  table.addInert({"memref.alloca_scope.return", "memref.atomic_yield",
                  "memref.prefetch", "gpu.host_register",
                  "gpu.host_unregister"});
  table.allowVectorElements({"memref.alloc", "memref.alloca", "memref.dealloc",
                             "memref.load", "memref.store", "memref.copy"});
}

} // namespace shapefuzz::interpreter
