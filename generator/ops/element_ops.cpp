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
    value = (isUnsigned ? convertUnsigned : convert)(b, value, type);
    isUnsigned ^= b.choose.chance(25);
  }
  b.offer(value);
}

void addWideArithmetic(ProgramBuilder &b) {
  Type type = b.getIntegerType(b.choose.pick({32, 8, 16, 64}));
  unsigned width = type.getIntOrFloatBitWidth();
  Value lhs = scalarOf(b, type);
  APInt edge = b.choose.pick<APInt>(
      {APInt::getSignedMinValue(width), APInt::getSignedMaxValue(width),
       APInt::getAllOnes(width), APInt(width, 1),
       APInt::getOneBitSet(width, b.choose.below(width)),
       -APInt(width, b.choose.between(2, 9))});
  StringRef name =
      b.choose.pick({"addi", "subi", "muli", "maxsi", "minui", "divsi", "remsi",
                     "floordivsi", "ceildivsi", "divui", "remui", "ceildivui",
                     "mulsi_extended", "mului_extended"});
  bool divides = name.contains("div") || name.contains("rem");
  // The most negative number over -1 overflows.
  if (divides && edge.isAllOnes())
    --edge;
  Value rhs = !divides && b.choose.chance(30)
                  ? b.pickAny(type)
                  : b.constant(b.getIntegerAttr(type, edge));
  SmallVector<Type> types(name.ends_with("extended") ? 2 : 1, type);
  for (Value result :
       b.create(b.getLoc(), b.getStringAttr("arith." + name), {lhs, rhs}, types)
           ->getResults())
    b.offer(result);
}

void addTensorArithmetic(ProgramBuilder &b) {
  Value lhs = b.pickTensor();
  Shape shape = b.shapeOf(lhs);
  auto type = cast<RankedTensorType>(lhs.getType());
  Value rhs =
      b.choose.chance(30)
          ? Value(tensor::SplatOp::create(b, scalarOf(b, type.getElementType()),
                                          type, b.dynamicSizesOf(type, shape)))
          : b.castTensor(b.tensorOf(shape, type.getElementType()), type);
  b.offer(b.shaped(combine(b, drawCombiner(b, type), lhs, rhs), shape));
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
