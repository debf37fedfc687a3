#include "generator/ops/arithmetic.h"
#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

void addScalarArithmetic(ProgramBuilder &b) {
  SmallVector<Value> operands = {pickScalar(b)};
  Type type = b.varyElementType(operands[0].getType());
  for (int count = b.choose.below(3); count > 0; --count)
    operands.push_back(b.choose.chance(20) ? pickIndex(b) : scalarOf(b, type));
  b.offer(mix(b, operands, type));
}

static Value castInteger(ProgramBuilder &b, Value value, Type type,
                         bool isUnsigned) {
  Type from = value.getType();
  if (isUnsigned && from.isIndex() != type.isIndex())
    return arith::IndexCastUIOp::create(b, type, value);
  if (isUnsigned && !from.isIndex() &&
      from.getIntOrFloatBitWidth() < type.getIntOrFloatBitWidth())
    return arith::ExtUIOp::create(b, type, value);
  return convert(b, value, type);
}

void addIntegerCasts(ProgramBuilder &b) {
  auto drawInteger = [&] {
    return b.getIntegerType(b.choose.pick({32, 16, 8, 64}));
  };
  Value value = b.choose.chance(50) ? pickIndex(b) : scalarOf(b, drawInteger());
  Type start = value.getType();
  bool isUnsigned = b.choose.chance(50);
  for (int count = b.choose.between(1, 3); count > 0; --count) {
    Type type = value.getType() != start && b.choose.chance(50) ? start
                : b.choose.chance(25) ? Type(b.getIndexType())
                                      : drawInteger();
    value = castInteger(b, value, type, isUnsigned);
    isUnsigned ^= b.choose.chance(25);
  }
  b.offer(value);
}

void addExtract(ProgramBuilder &b) {
  Value source = b.pickTensor({.maxRank = 5});
  b.offer(tensor::ExtractOp::create(b, source,
                                    indicesWithin(b, b.shapeOf(source))));
}

void addInsert(ProgramBuilder &b) {
  Value target = b.pickTensor({.maxRank = 5});
  Shape shape = b.shapeOf(target);
  Value scalar = scalarOf(b, elementTypeOf(target));
  b.offer(b.shaped(
      tensor::InsertOp::create(b, scalar, target, indicesWithin(b, shape)),
      shape));
}

void addDenseConstant(ProgramBuilder &b) {
  Shape shape = b.drawShape({.maxElements = 24});
  auto type = RankedTensorType::get(shape, b.drawElementType());
  SmallVector<Attribute> elements;
  for (int64_t number :
       b.choose.permutation(b.choose.chance(30) ? 1 : product(shape)))
    elements.push_back(numberAttr(type.getElementType(), number + 1));
  b.offer(arith::ConstantOp::create(b, DenseElementsAttr::get(type, elements)));
}

void addFromElements(ProgramBuilder &b) {
  Shape shape = b.drawShape({.maxRank = 3, .maxElements = 6});
  Type type = b.drawElementType();
  SmallVector<Value> elements(product(shape));
  for (Value &element : elements)
    element = b.choose.chance(50) ? drawConstant(b, type) : scalarOf(b, type);
  b.offer(tensor::FromElementsOp::create(b, RankedTensorType::get(shape, type),
                                         elements));
}

void addGenerate(ProgramBuilder &b) {
  Shape shape = b.drawShape({.minRank = 1, .maxRank = 3});
  Type elementType = b.drawElementType();
  auto type = RankedTensorType::get(b.hideSizes(shape), elementType);
  auto op = tensor::GenerateOp::create(b, type, b.dynamicSizesOf(type, shape));
  Block *body = &op.getBody().emplaceBlock();
  for (size_t dim = 0; dim < shape.size(); ++dim)
    body->addArgument(b.getIndexType(), b.getLoc());
  {
    ProgramBuilder::Scope scope(b, body);
    tensor::YieldOp::create(
        b, mix(b, SmallVector<Value>(body->getArguments()), elementType));
  }
  b.offer(b.shaped(op, shape));
}

} // namespace shapefuzz
