// The idioms of a model's front end that take more than one op, or a body of
// their own.

#include "generator/ops/arithmetic.h"
#include "generator/ops/operands.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

void addIota(ProgramBuilder &b) {
  Shape shape = b.shapeOf(b.pickTensor({.minRank = 1}));
  b.offer(buildIota(b, shape, b.drawElementType()));
}

/// An index below `extent`, by clamping or wrapping. A compiler may choose the
/// width of an index, so that is done in the type of `position`.
static Value confine(ProgramBuilder &b, Value position, int64_t extent) {
  auto number = [&](int64_t value) {
    return b.constant(numberAttr(position.getType(), value));
  };
  if (b.choose.chance(40)) {
    position = combine(b, Combiner::Max, position, number(0));
    position = combine(b, Combiner::Min, position, number(extent - 1));
  } else {
    position = arith::RemUIOp::create(b, position, number(extent));
  }
  return convert(b, position, b.getIndexType());
}

/// Flips, repeats, shifts or strides over a dim of `extent`.
static Value movePosition(ProgramBuilder &b, Value index, int64_t size,
                          int64_t extent) {
  int64_t amount = b.choose.between(2, 3);
  switch (b.choose.below(size == extent ? 5 : 3)) {
  case 0:
    return confine(
        b, combine(b, Combiner::Add, index, b.indexConstant(amount - 1)),
        extent);
  case 1:
    return confine(b, arith::DivUIOp::create(b, index, b.indexConstant(amount)),
                   extent);
  case 2:
    return confine(b, multiply(b, index, b.indexConstant(amount)), extent);
  case 3:
    return arith::SubIOp::create(b, b.indexConstant(extent - 1), index);
  default:
    return index;
  }
}

/// Integers to use as positions.
static Value drawPositions(ProgramBuilder &b, ArrayRef<int64_t> shape) {
  Type type = b.getIntegerType(b.choose.pick({32, 64}));
  // An integer that was a float may be poison, which an index must not be.
  if (b.style.otherTypePercent == 0)
    return operandOf(b, shape, type);
  return b.addArgument(RankedTensorType::get(shape, type), shape);
}

void addGather(ProgramBuilder &b) {
  Value table = b.pickTensor({.minRank = 1, .maxRank = 4});
  Type type = elementTypeOf(table);
  Shape extents = b.shapeOf(table), loops = extents;
  int64_t rank = loops.size(), moved = b.choose.below(rank);
  if (b.choose.chance(50))
    loops[moved] = b.drawSize(2 * extents[moved]);
  AffineMap identity = b.getMultiDimIdentityMap(rank);

  Structure structure;
  bool byData = b.choose.chance(50);
  if (byData) {
    structure.maps = {b.choose.chance(30) ? identity : mapOnto(b, rank, moved)};
    structure.inputs = {drawPositions(b, shapeUnder(structure.maps[0], loops))};
  }
  if (b.choose.chance(40)) {
    structure.inputs.push_back(loops == extents && b.choose.chance(50)
                                   ? table
                                   : operandOf(b, loops, type));
    structure.maps.push_back(identity);
  }
  structure.inits = {b.emptyTensor(loops, type)};
  structure.maps.push_back(identity);

  auto body = [&](ArrayRef<Value> scalars) {
    SmallVector<Value> indices;
    for (int64_t loop : llvm::seq(rank))
      indices.push_back(linalg::IndexOp::create(b, loop));
    indices[moved] =
        byData ? confine(b, scalars.consume_front(), extents[moved])
               : movePosition(b, indices[moved], loops[moved], extents[moved]);
    SmallVector<Value> terms = {tensor::ExtractOp::create(b, table, indices)};
    llvm::append_range(terms, scalars.drop_back());
    return SmallVector<Value>{terms.size() == 1 && !b.choose.chance(30)
                                  ? terms[0]
                                  : mix(b, terms, type)};
  };
  b.offer(buildGeneric(b, structure, body).front());
}

void addMaskedSelect(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  Type type = elementTypeOf(source);
  Shape shape = b.shapeOf(source);
  AffineMap identity = b.getMultiDimIdentityMap(shape.size());
  Value other = operandOf(b, shape, type);

  // The mask stays out of the pool, where ops expect room for their constants.
  auto compare = [&](ArrayRef<Value> scalars) {
    if (!b.choose.chance(b.style.indexingBodyPercent))
      return SmallVector<Value>{drawComparison(b, scalars[0], scalars[1])};
    Value row = linalg::IndexOp::create(b, b.choose.below(shape.size()));
    Value column = linalg::IndexOp::create(b, shape.size() - 1);
    return SmallVector<Value>{drawComparison(b, row, column)};
  };
  Value mask = buildGeneric(b,
                            {{source, other},
                             {b.emptyTensor(shape, b.getI1Type())},
                             {identity, identity, identity}},
                            compare)
                   .front();

  if (b.choose.chance(50))
    other = operandOf(b, shape, type);
  auto select = [&](ArrayRef<Value> scalars) {
    return SmallVector<Value>{
        arith::SelectOp::create(b, scalars[0], scalars[1], scalars[2])};
  };
  b.offer(buildGeneric(b,
                       {{mask, source, other},
                        {b.emptyTensor(shape, type)},
                        {identity, identity, identity, identity}},
                       select)
              .front());
}

/// A statistic of each row, and then the rows combined with it.
static Value buildNormalization(ProgramBuilder &b, Value source,
                                AffineMap rows) {
  Shape shape = b.shapeOf(source), rowShape = shapeUnder(rows, shape);
  Type type = elementTypeOf(source);
  Type wide = b.choose.chance(30) ? widened(b, type) : type;
  AffineMap identity = b.getMultiDimIdentityMap(shape.size());

  auto accumulate = [&](ArrayRef<Value> scalars) {
    Value term = b.choose.chance(30) ? mix(b, scalars[0], wide)
                                     : convert(b, scalars[0], wide);
    return SmallVector<Value>{
        combine(b, drawCombiner(b, wide), term, scalars[1])};
  };
  Value statistic =
      buildGeneric(
          b, {{source}, {accumulator(b, rowShape, wide)}, {identity, rows}},
          accumulate)
          .front();
  b.offer(statistic);
  if (b.choose.chance(30)) {
    statistic = buildElementwise(b, statistic, b.emptyTensor(rowShape, wide),
                                 /*readsInit=*/false);
    b.offer(statistic);
  }

  auto apply = [&](ArrayRef<Value> scalars) {
    return SmallVector<Value>{mix(b, scalars.drop_back(), type)};
  };
  Value result = buildGeneric(b,
                              {{source, statistic},
                               {b.emptyTensor(shape, type)},
                               {identity, rows, identity}},
                              apply)
                     .front();
  b.offer(result);
  return result;
}

static int64_t drawReducedDim(ProgramBuilder &b, int64_t rank) {
  return b.choose.chance(30) ? b.choose.below(rank) : rank - 1;
}

void addNormalization(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1, .maxRank = 5});
  int64_t rank = b.shapeOf(source).size();
  AffineMap rows =
      b.getMultiDimIdentityMap(rank).dropResult(drawReducedDim(b, rank));
  Value result = buildNormalization(b, source, rows);
  if (b.choose.chance(25))
    buildNormalization(b, result, rows);
}

void addArgmax(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1, .maxRank = 5});
  Type type = elementTypeOf(source), indexType = b.getI32Type();
  Shape shape = b.shapeOf(source);
  int64_t rank = shape.size(), reduced = drawReducedDim(b, rank);
  AffineMap identity = b.getMultiDimIdentityMap(rank);
  AffineMap rows = identity.dropResult(reduced);
  Structure structure{{source}, {}, {identity, rows, rows}};
  for (Type each : {type, indexType})
    structure.inits.push_back(accumulator(b, shapeUnder(rows, shape), each));

  // A tie goes to the lower position, so the order of the loop does not matter.
  auto body = [&](ArrayRef<Value> scalars) {
    auto isAbove = [&](Value lhs, Value rhs) -> Value {
      if (type.isInteger())
        return arith::CmpIOp::create(b, arith::CmpIPredicate::sgt, lhs, rhs);
      return arith::CmpFOp::create(b, arith::CmpFPredicate::OGT, lhs, rhs);
    };
    Value position = convert(b, linalg::IndexOp::create(b, reduced), indexType);
    Value wins = isAbove(scalars[0], scalars[1]);
    Value loses = isAbove(scalars[1], scalars[0]);
    Value lower = combine(b, Combiner::Min, position, scalars[2]);
    Value otherwise = arith::SelectOp::create(b, loses, scalars[2], lower);
    return SmallVector<Value>{
        arith::SelectOp::create(b, wins, scalars[0], scalars[1]),
        arith::SelectOp::create(b, wins, position, otherwise)};
  };
  for (Value result : buildGeneric(b, structure, body))
    b.offer(result);
}

void addSoftmax(ProgramBuilder &b) {
  if (!b.style.inexact) {
    addNormalization(b);
    return;
  }
  Shape shape = b.shapeOf(b.pickTensor({.minRank = 1, .maxRank = 4}));
  Type type = isa<FloatType>(b.style.elementType) ? b.style.elementType
                                                  : b.getF32Type();
  Value source = operandOf(b, shape, type);
  Value init = b.castTensor(b.emptyTensor(shape, type), source.getType());
  int64_t dim = drawReducedDim(b, shape.size());
  b.offer(
      b.shaped(linalg::SoftmaxOp::create(b, source.getType(), source, init, dim)
                   ->getResult(0),
               shape));
}

} // namespace shapefuzz
