#include "generator/ops/launches.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace shapefuzz {

using namespace mlir;

gpu::LaunchOp buildLaunch(ProgramBuilder &b, ArrayRef<int64_t> blocks,
                          ArrayRef<int64_t> threads) {
  SmallVector<Value> sizes;
  for (ArrayRef<int64_t> given : {blocks, threads})
    for (size_t dim = 0; dim < 3; ++dim)
      sizes.push_back(b.indexConstant(dim < given.size() ? given[dim] : 1));
  return gpu::LaunchOp::create(b, sizes[0], sizes[1], sizes[2], sizes[3],
                               sizes[4], sizes[5]);
}

Value addBuffer(ProgramBuilder &b, ArrayRef<int64_t> shape, Type element) {
  return b.addArgument(MemRefType::get(shape, element), shape);
}

Value addWorkgroupBuffer(ProgramBuilder &b, gpu::LaunchOp launch, int64_t size,
                         Type element) {
  return launch.addWorkgroupAttribution(
      MemRefType::get(
          size, element, MemRefLayoutAttrInterface(),
          b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup)),
      b.getLoc());
}

Value buildRank(ProgramBuilder &b, ValueRange ids, ArrayRef<int64_t> sizes) {
  if (sizes.size() == 1)
    return ids.front();
  AffineExpr rank = b.getAffineConstantExpr(0);
  for (size_t dim = sizes.size(); dim-- > 0;)
    rank = rank * sizes[dim] + b.getAffineDimExpr(dim);
  return affine::AffineApplyOp::create(b, AffineMap::get(sizes.size(), 0, rank),
                                       ids.take_front(sizes.size()));
}

Value drawNeighbour(ProgramBuilder &b, Value rank, int64_t count) {
  if (b.choose.chance(20))
    return b.indexConstant(b.choose.below(count));
  Value moved = arith::AddIOp::create(
      b, rank, b.indexConstant(b.choose.between(1, count)));
  return arith::RemUIOp::create(b, moved, b.indexConstant(count));
}

static SmallVector<Value> withZeros(ProgramBuilder &b, ValueRange leading,
                                    Value buffer) {
  SmallVector<Value> indices(leading);
  while (indices.size() < b.shapeOf(buffer).size())
    indices.push_back(b.indexConstant(0));
  return indices;
}

Value loadFrom(ProgramBuilder &b, Value buffer, ValueRange leading) {
  Shape shape = b.shapeOf(buffer);
  if (shape.size() == leading.size())
    return memref::LoadOp::create(b, buffer, leading);
  Type element = elementTypeOf(buffer);
  SmallVector<Value> indices = withZeros(b, leading, buffer);
  return vector::TransferReadOp::create(
      b, VectorType::get(ArrayRef(shape).drop_front(leading.size()), element),
      buffer, indices, b.constant(b.getZeroAttr(element)));
}

void storeTo(ProgramBuilder &b, Value value, Value buffer, ValueRange leading) {
  SmallVector<Value> indices = withZeros(b, leading, buffer);
  if (isa<VectorType>(value.getType()))
    vector::TransferWriteOp::create(b, value, buffer, indices);
  else
    memref::StoreOp::create(b, value, buffer, indices);
}

} // namespace shapefuzz
