#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using namespace mlir::bufferization;

namespace {

void allocTensor(Execution &at, AllocTensorOp op) {
  if (op.getCopy())
    return at.set(at.shaped(op.getCopy()));
  at.set(at.create(at.result().type,
                   at.mixed(op.getType().getShape(), op.getDynamicSizes())));
}

void toTensor(Execution &at, ToTensorOp op) {
  const Shaped &memory = at.shaped(op.getBuffer());
  if (op.getRestrict() && at.machine.options.isOriginal && !memory.empty()) {
    std::pair start(at.machine.identityOf(*memory.buffer), memory.offset);
    if (at.machine.restricted.try_emplace(start, op).first->second != op)
      at.undefined("another op has taken this memory as a restrict tensor");
  }
  at.set(at.materialize(memory));
  if (!op.getWritable())
    return;
  memory.buffer->isGivenAway = true;
  at.forEachIndex(memory.sizes, [&](const Shape &indices) {
    memory.at(indices) = memory.at(indices).notJudgedIf(true);
  });
}

void toBuffer(Execution &at, ToBufferOp op) {
  Shaped copy = copyToNewMemRef(at, op.getType(), at.shaped(op.getTensor()));
  copy.buffer->isConstant = op.getReadOnly() && at.machine.options.isOriginal;
  at.set(std::move(copy));
}

/// A compiler may let the two share their memory.
void clone(Execution &at, CloneOp op) {
  const Shaped &source = at.shaped(op.getInput());
  Shaped copy = copyToNewMemRef(at, op.getType(), source);
  if (at.machine.options.isOriginal)
    source.buffer->isConstant = copy.buffer->isConstant = true;
  at.set(std::move(copy));
}

void materializeInDestination(Execution &at, MaterializeInDestinationOp op) {
  Shaped destination = at.destination(op.getDest());
  at.copy(at.shaped(op.getSource()), destination);
  at.setUpdated(std::move(destination));
}

void dealloc(Execution &at, DeallocOp op) {
  llvm::SmallPtrSet<Buffer *, 4> owned;
  llvm::SmallPtrSet<Buffer *, 4> retained;
  for (auto [memref, owns] : llvm::zip(op.getMemrefs(), op.getConditions()))
    if (at.index(owns))
      owned.insert(at.shaped(memref).buffer.get());
  for (auto [i, memref] : llvm::enumerate(op.getRetained())) {
    Buffer *buffer = at.shaped(memref).buffer.get();
    at.scalar(at.result(i)) = Scalar::ofInteger(owned.contains(buffer));
    retained.insert(buffer);
  }
  for (Buffer *buffer : owned)
    if (!retained.contains(buffer))
      deallocate(at, {buffer});
}

} // namespace

void addBufferizationOps(OpTable &table) {
  table.add<allocTensor, toTensor, toBuffer, clone, materializeInDestination,
            dealloc>();
  table.addInert({"bufferization.dealloc_tensor"});
}

} // namespace shapefuzz::interpreter
