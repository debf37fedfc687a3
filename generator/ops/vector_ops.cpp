#include "generator/ops/arithmetic.h"
#include "generator/ops/indices.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "generator/ops/vectors.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace shapefuzz {

using namespace mlir;

Value pickVector(ProgramBuilder &b, int64_t minRank) {
  if (Value found = b.findWithin<VectorType>(
          {.minRank = minRank, .maxRank = 5, .maxElements = 128}))
    return found;
  Shape shape =
      b.drawShape({.minRank = minRank, .maxRank = 4, .maxElements = 48});
  return b.addArgument(VectorType::get(shape, b.drawElementType()), shape);
}

Value vectorOf(ProgramBuilder &b, VectorType type) {
  Value found = b.find([&](Value value) { return value.getType() == type; });
  if (found && b.choose.chance(50))
    return found;
  if (b.choose.chance(15))
    return vector::BroadcastOp::create(b, type,
                                       scalarOf(b, type.getElementType()));
  return b.choose.chance(10) ? drawConstant(b, type)
                             : b.addArgument(type, type.getShape());
}

/// A scalar when `shape` is empty.
static Value partOf(ProgramBuilder &b, ArrayRef<int64_t> shape,
                    Type elementType) {
  return shape.empty() ? scalarOf(b, elementType)
                       : vectorOf(b, VectorType::get(shape, elementType));
}

void addVectorArithmetic(ProgramBuilder &b) {
  Value lhs = pickVector(b);
  auto type = cast<VectorType>(lhs.getType());
  Value rhs = vectorOf(b, type);
  if (b.choose.chance(20))
    b.offer(arith::SelectOp::create(b, drawMask(b, type.getShape()), lhs, rhs));
  else
    b.offer(mix(b, {lhs, rhs},
                type.clone(b.varyElementType(type.getElementType()))));
}

void addVectorTranspose(ProgramBuilder &b) {
  Value source = pickVector(b, 2);
  b.offer(vector::TransposeOp::create(
      b, source, b.choose.permutation(b.shapeOf(source).size())));
}

void addVectorShapeCast(ProgramBuilder &b) {
  Value source = pickVector(b);
  Shape shape;
  for (int64_t size : b.shapeOf(source)) {
    if (!shape.empty() && b.choose.chance(size == 1 ? 60 : 35))
      shape.back() *= size;
    else
      shape.push_back(size);
  }
  while (shape.size() < 4 && b.choose.chance(45)) {
    int64_t dim = b.choose.below(shape.size());
    int64_t factor = b.choose.chance(35) ? 1 : b.choose.divisorOf(shape[dim]);
    shape[dim] /= factor;
    shape.insert(shape.begin() + dim + b.choose.below(2), factor);
  }
  b.offer(vector::ShapeCastOp::create(
      b, VectorType::get(shape, elementTypeOf(source)), source));
}

void addVectorBroadcast(ProgramBuilder &b) {
  Value source = b.choose.chance(25) ? pickScalar(b) : pickVector(b);
  Shape shape = b.shapeOf(source);
  for (int64_t &size : shape)
    if (size == 1 && product(shape) < 64 && b.choose.chance(50))
      size = b.drawSize(3);
  do
    shape.insert(shape.begin(), b.drawSize(3));
  while (shape.size() < 3 && b.choose.chance(30));
  b.offer(vector::BroadcastOp::create(
      b, VectorType::get(shape, elementTypeOf(source)), source));
}

/// Indices into some leading dims.
static SmallVector<OpFoldResult> drawPosition(ProgramBuilder &b,
                                              ArrayRef<int64_t> shape) {
  SmallVector<OpFoldResult> position;
  for (int64_t size : shape.take_front(b.choose.between(1, shape.size())))
    position.push_back(b.choose.chance(15)
                           ? OpFoldResult(indexUpTo(b, size - 1))
                           : b.getIndexAttr(b.choose.below(size)));
  return position;
}

void addVectorExtract(ProgramBuilder &b) {
  Value source = pickVector(b);
  b.offer(
      vector::ExtractOp::create(b, source, drawPosition(b, b.shapeOf(source))));
}

void addVectorInsert(ProgramBuilder &b) {
  Value target = pickVector(b);
  Shape shape = b.shapeOf(target);
  SmallVector<OpFoldResult> position = drawPosition(b, shape);
  Value part = partOf(b, ArrayRef(shape).drop_front(position.size()),
                      elementTypeOf(target));
  b.offer(vector::InsertOp::create(b, part, target, position));
}

static std::pair<Shape, Shape> drawOffsetsAndSizes(Choices &choose,
                                                   ArrayRef<int64_t> shape) {
  Shape offsets, sizes;
  for (int64_t extent : shape) {
    sizes.push_back(choose.chance(60) ? choose.between(1, extent) : extent);
    offsets.push_back(choose.between(0, extent - sizes.back()));
  }
  return {offsets, sizes};
}

void addVectorExtractSlice(ProgramBuilder &b) {
  Value source = pickVector(b);
  Shape shape = b.shapeOf(source);
  shape.truncate(b.choose.between(1, shape.size()));
  auto [offsets, sizes] = drawOffsetsAndSizes(b.choose, shape);
  b.offer(vector::ExtractStridedSliceOp::create(b, source, offsets, sizes,
                                                Shape(sizes.size(), 1)));
}

void addVectorInsertSlice(ProgramBuilder &b) {
  Value target = pickVector(b);
  auto [offsets, sizes] = drawOffsetsAndSizes(b.choose, b.shapeOf(target));
  ArrayRef<int64_t> shape =
      ArrayRef(sizes).take_back(b.choose.between(1, sizes.size()));
  Value part = partOf(b, shape, elementTypeOf(target));
  b.offer(vector::InsertStridedSliceOp::create(b, part, target, offsets,
                                               Shape(shape.size(), 1)));
}

void addVectorShuffle(ProgramBuilder &b) {
  Value lhs = pickVector(b);
  Value rhs = vectorOf(b, cast<VectorType>(lhs.getType()));
  if (b.choose.chance(20))
    return b.offer(vector::InterleaveOp::create(b, lhs, rhs));
  int64_t rows = b.shapeOf(lhs).front();
  Shape mask(b.choose.chance(50) ? rows : b.choose.between(1, rows + 1));
  int64_t start = b.choose.below(2 * rows);
  bool inOrder = b.choose.chance(40);
  for (int64_t &row : mask)
    row = inOrder ? start++ % (2 * rows) : b.choose.below(2 * rows);
  b.offer(vector::ShuffleOp::create(b, lhs, rhs, mask));
}

void addVectorFromElements(ProgramBuilder &b) {
  Value source = pickVector(b);
  Shape from = b.shapeOf(source);
  Shape shape = b.drawShape({.minRank = 1, .maxRank = 2, .maxElements = 6});
  int64_t position = b.choose.chance(50) ? b.choose.below(product(from)) : 0;
  int64_t step = b.choose.pick({1, 1, 2, 0});
  SmallVector<Value> elements(product(shape));
  for (Value &element : elements) {
    element = vector::ExtractOp::create(
        b, source, coordinatesOf(position % product(from), from));
    position += step;
  }
  b.offer(vector::FromElementsOp::create(
      b, VectorType::get(shape, elementTypeOf(source)), elements));
}

void addVectorToElements(ProgramBuilder &b) {
  Type type = b.drawElementType();
  SmallVector<Value> elements;
  for (int64_t count = b.choose.between(1, 3); count > 0; --count) {
    Shape shape = b.drawShape({.minRank = 1, .maxRank = 2, .maxElements = 6});
    llvm::append_range(
        elements,
        vector::ToElementsOp::create(b, partOf(b, shape, type)).getResults());
  }
  if (b.choose.chance(70))
    b.choose.shuffle(elements);
  elements.truncate(b.choose.between(1, elements.size()));
  b.offer(vector::FromElementsOp::create(
      b, VectorType::get(elements.size(), type), elements));
}

void addVectorDeinterleave(ProgramBuilder &b) {
  Value source = pickVector(b);
  if (b.shapeOf(source).back() % 2 != 0)
    source = vector::InterleaveOp::create(
        b, source, vectorOf(b, cast<VectorType>(source.getType())));
  for (Value half : vector::DeinterleaveOp::create(b, source).getResults())
    b.offer(half);
}

/// Only between integers, since bits seldom make a float that stays exact.
void addVectorBitCast(ProgramBuilder &b) {
  Value source = pickVector(b);
  Type from = elementTypeOf(source);
  if (!from.isInteger() || from.isInteger(1)) {
    from = b.getI16Type();
    source = partOf(b, b.shapeOf(source), from);
  }
  Shape shape = b.shapeOf(source);
  int64_t bits = shape.back() * from.getIntOrFloatBitWidth();
  int64_t width = b.choose.pick({8, 16, 32, 64});
  while (bits % width != 0)
    width /= 2;
  shape.back() = bits / width;
  b.offer(vector::BitCastOp::create(
      b, VectorType::get(shape, b.getIntegerType(width)), source));
}

void addVectorOuterProduct(ProgramBuilder &b) {
  Type type = b.drawElementType();
  Shape shape = b.drawShape({.minRank = 2, .maxRank = 2, .maxElements = 36});
  Value lhs = partOf(b, shape[0], type);
  Value rhs = partOf(b, shape[1], type);
  b.offer(vector::OuterProductOp::create(b, lhs, rhs, partOf(b, shape, type)));
}

static vector::CombiningKind drawKind(ProgramBuilder &b, Type type) {
  using Kind = vector::CombiningKind;
  if (!b.choose.chance(40))
    return Kind::ADD;
  if (isa<FloatType>(type))
    return b.choose.pick(
        {Kind::MAXIMUMF, Kind::MINIMUMF, Kind::MAXNUMF, Kind::MINNUMF});
  return b.choose.pick({Kind::MAXSI, Kind::MINSI, Kind::MAXUI, Kind::MINUI,
                        Kind::AND, Kind::OR, Kind::XOR, Kind::MUL});
}

void addVectorReduction(ProgramBuilder &b) {
  Value source = pickVector(b);
  Type type = elementTypeOf(source);
  Shape shape = b.shapeOf(source), kept;
  int64_t surelyReduced = b.choose.below(shape.size());
  SmallVector<bool> reduced;
  for (auto [dim, size] : llvm::enumerate(shape)) {
    reduced.push_back(int64_t(dim) == surelyReduced || b.choose.chance(30));
    if (!reduced.back())
      kept.push_back(size);
  }
  Value start = partOf(b, kept, type);
  vector::CombiningKind kind = drawKind(b, type);
  Value mask = b.choose.chance(20) ? drawMask(b, shape) : Value();
  Operation *op =
      shape.size() == 1 && b.choose.chance(50)
          ? vector::ReductionOp::create(b, kind, source, start).getOperation()
          : vector::MultiDimReductionOp::create(b, source, start, reduced,
                                                kind);
  b.offer(vector::maskOperation(b, op, mask)->getResult(0));
}

void addVectorScan(ProgramBuilder &b) {
  Value source = pickVector(b);
  Type type = elementTypeOf(source);
  Shape others = b.shapeOf(source);
  int64_t dim = b.choose.below(others.size());
  others.erase(others.begin() + dim);
  Value start = vectorOf(b, VectorType::get(others, type));
  vector::CombiningKind kind = drawKind(b, type);
  b.offer(vector::ScanOp::create(b, kind, source, start, dim,
                                 /*inclusive=*/b.choose.chance(50))
              .getDest());
}

void addVectorContract(ProgramBuilder &b) {
  Value lhs = pickVector(b);
  Type type = elementTypeOf(lhs);
  Shape loops = b.shapeOf(lhs);
  int64_t rank = loops.size();
  // Loops of each operand: a dim of the left one is contracted, batch or free.
  SmallVector<unsigned> right, result;
  int64_t contracted = b.choose.below(rank);
  for (int64_t loop : llvm::seq(rank)) {
    bool reduces = loop == contracted || b.choose.chance(15);
    if (reduces || b.choose.chance(25))
      right.push_back(loop);
    if (!reduces)
      result.push_back(loop);
  }
  if (!b.choose.chance(30)) {
    loops.push_back(b.drawSize(4));
    right.push_back(rank);
    result.push_back(rank);
  }
  b.choose.shuffle(right);
  if (b.choose.chance(30))
    b.choose.shuffle(result);

  AffineMap all = b.getMultiDimIdentityMap(loops.size());
  SmallVector<AffineMap> maps = {all.getMajorSubMap(rank), all.getSubMap(right),
                                 all.getSubMap(result)};
  SmallVector<Attribute> iterators;
  for (unsigned loop : llvm::seq(loops.size()))
    iterators.push_back(b.getAttr<vector::IteratorTypeAttr>(
        llvm::is_contained(result, loop) ? vector::IteratorType::parallel
                                         : vector::IteratorType::reduction));
  Value rhs = partOf(b, shapeUnder(maps[1], loops), type);
  Value start = partOf(b, shapeUnder(maps[2], loops), type);
  b.offer(vector::ContractionOp::create(b, lhs, rhs, start,
                                        b.getAffineMapArrayAttr(maps),
                                        b.getArrayAttr(iterators)));
}

} // namespace shapefuzz
