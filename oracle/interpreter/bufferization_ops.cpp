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
  at.set(at.materialize(memory));
  if (!op.getWritable())
    return;
  // Bufferization may now put any later tensor there.
  at.forEachIndex(memory.sizes, [&](const Shape &indices) {
    memory.at(indices) = memory.at(indices).notJudgedIf(true);
  });
}

void copyToBuffer(Execution &at) {
  at.set(copyToNewMemRef(at, at.result().value.getType(),
                         at.shaped(at.instruction.operands.front())));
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
  table.add<allocTensor, toTensor, materializeInDestination, dealloc>();
  table.add("bufferization.to_buffer", copyToBuffer);
  table.add("bufferization.clone", copyToBuffer);
  table.addInert({"bufferization.dealloc_tensor"});
}

} // namespace shapefuzz::interpreter
