// The ops of IREE's iree_linalg_ext, in the forms that core/linalg_ext.cpp
// lists. Each result is the same whatever algorithm the compiler chooses.

#include "generator/ops/arithmetic.h"
#include "generator/ops/operands.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz {

using namespace mlir;

namespace {

using Yielder = function_ref<Value(ArrayRef<Value>)>;

/// It has a region if it has `scalars`.
ValueRange buildExt(ProgramBuilder &b, StringRef name, ValueRange inputs,
                    ValueRange inits, ArrayRef<NamedAttribute> attributes,
                    TypeRange scalars = {}, Yielder yielded = nullptr) {
  OperationState state(b.getLoc(), ("iree_linalg_ext." + name).str(), inputs,
                       inits.getTypes(), attributes);
  state.addOperands(inits);
  if (!scalars.empty())
    state.addRegion();
  Operation *op = b.create(state);
  for (Region &region : op->getRegions()) {
    Block &body = region.emplaceBlock();
    body.addArguments(scalars,
                      SmallVector<Location>(scalars.size(), b.getLoc()));
    ProgramBuilder::Scope scope(b, &body);
    b.create(b.getLoc(), b.getStringAttr("iree_linalg_ext.yield"),
             yielded(SmallVector<Value>(body.getArguments())));
  }
  return op->getResults();
}

Value precedes(ProgramBuilder &b, bool isRising, Value left, Value right) {
  if (isa<FloatType>(left.getType()))
    return arith::CmpFOp::create(
        b, isRising ? arith::CmpFPredicate::OLT : arith::CmpFPredicate::OGT,
        left, right);
  return arith::CmpIOp::create(
      b, isRising ? arith::CmpIPredicate::slt : arith::CmpIPredicate::sgt, left,
      right);
}

Value filled(ProgramBuilder &b, ArrayRef<int64_t> shape, TypedAttr value) {
  return buildNamed(b, linalg::FillOp::getOperationName(), b.constant(value),
                    b.emptyTensor(shape, value.getType()));
}

/// The value that any other precedes.
TypedAttr lastOf(Type type, bool isRising) {
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type,
                          APFloat::getInf(real.getFloatSemantics(), !isRising));
  unsigned width = type.getIntOrFloatBitWidth();
  return IntegerAttr::get(type, isRising ? APInt::getSignedMaxValue(width)
                                         : APInt::getSignedMinValue(width));
}

/// A tensor, and the dim along which an op works on it.
struct Lines {
  Lines(ProgramBuilder &b, int64_t longest)
      : shape(b.drawShape({.minRank = 1, .maxRank = 3, .maxElements = 24})),
        type(b.drawElementType()) {
    dim = b.choose.chance(30) ? b.choose.below(std::ssize(shape))
                              : std::ssize(shape) - 1;
    shape[dim] = 1;
    while (product(shape) > 24)
      *llvm::max_element(shape) /= 2;
    shape[dim] = std::min<int64_t>(
        longest, b.choose.pick({8, 2, 5, 16, 33, 64, 100, 128, 256, 1024}));
    source = operandOf(b, shape, type);
    isRising = b.choose.chance(50);
    dimension = b.getNamedAttr("dimension", b.getI64IntegerAttr(dim));
  }

  Shape others() const {
    Shape rest = shape;
    rest.erase(rest.begin() + dim);
    return rest;
  }

  Shape shape;
  Type type;
  int64_t dim;
  Value source;
  bool isRising;
  std::optional<NamedAttribute> dimension;
};

void offerAll(ProgramBuilder &b, ValueRange results) {
  for (Value result : llvm::reverse(results))
    b.offer(result);
}

void addSort(ProgramBuilder &b) {
  Lines lines(b, 33);
  SmallVector<Value> inputs = {lines.source};
  if (b.choose.chance(40))
    inputs.push_back(operandOf(b, lines.shape, b.getI32Type()));
  SmallVector<Value> inits;
  SmallVector<Type> scalars;
  for (Value input : inputs) {
    inits.push_back(b.emptyTensor(lines.shape, elementTypeOf(input)));
    scalars.append(2, elementTypeOf(input));
  }
  // The second operand orders equal keys.
  auto compare = [&](ArrayRef<Value> pairs) -> Value {
    Value isFirst = precedes(b, lines.isRising, pairs[0], pairs[1]);
    if (pairs.size() == 2)
      return isFirst;
    Value isLast = precedes(b, lines.isRising, pairs[1], pairs[0]);
    Value onTie = precedes(b, /*isRising=*/true, pairs[2], pairs[3]);
    return arith::SelectOp::create(b, arith::OrIOp::create(b, isFirst, isLast),
                                   isFirst, onTie);
  };
  NamedAttribute groups(
      "operandSegmentSizes",
      b.getDenseI32ArrayAttr(SmallVector<int32_t>(2, inputs.size())));
  offerAll(b, buildExt(b, "sort", inputs, inits, {*lines.dimension, groups},
                       scalars, compare));
}

void addScan(ProgramBuilder &b) {
  Lines lines(b, 256);
  Value init = b.emptyTensor(lines.shape, lines.type);
  Value start = filled(b, lines.others(), numberAttr(lines.type, 0));
  NamedAttribute inclusive("inclusive", b.getBoolAttr(!b.choose.chance(35)));
  b.offer(buildExt(b, "scan", lines.source, {init, start},
                   {*lines.dimension, inclusive}, {lines.type, lines.type},
                   [&](ArrayRef<Value> pair) {
                     return combine(b, Combiner::Add, pair[0], pair[1]);
                   })
              .front());
}

/// The best `count` of each line, or the best one without its dim.
void addSelection(ProgramBuilder &b, bool isTopK) {
  Lines lines(b, isTopK ? 256 : 1024);
  Shape shape = isTopK ? lines.shape : lines.others();
  if (isTopK)
    shape[lines.dim] =
        b.choose.between(1, std::min<int64_t>(shape[lines.dim], 5));
  Value best = filled(b, shape, lastOf(lines.type, lines.isRising));
  // Of equal values, the one with the lower index wins.
  Value places = filled(b, shape, b.getI32IntegerAttr(isTopK ? INT32_MAX : 0));
  offerAll(b, buildExt(b, isTopK ? "topk" : "arg_compare", lines.source,
                       {best, places}, *lines.dimension,
                       {lines.type, lines.type}, [&](ArrayRef<Value> pair) {
                         return precedes(b, lines.isRising, pair[0], pair[1]);
                       }));
}

/// Moves whole rows of a table, by their numbers.
void addIndexed(ProgramBuilder &b, bool scatters) {
  Shape shape = b.drawShape({.minRank = 1, .maxRank = 3});
  Type type = b.drawElementType();
  Value table = operandOf(b, shape, type);
  int64_t rows = shape.front();
  shape.front() = b.choose.between(1, std::min<int64_t>(2 * rows, 40));
  Value indices = b.addIndices({shape.front(), 1}, rows);
  NamedAttribute map("dimension_map", b.getDenseI64ArrayAttr({0}));
  if (!scatters)
    return offerAll(b, buildExt(b, "gather", {table, indices},
                                b.emptyTensor(shape, type), map));
  // Repeated rows may be taken in any order.
  bool isUnique = shape.front() <= rows && !b.choose.chance(20);
  offerAll(b,
           buildExt(b, "scatter", {operandOf(b, shape, type), indices}, table,
                    {map, {"unique_indices", b.getBoolAttr(isUnique)}},
                    {type, type}, [&](ArrayRef<Value> pair) {
                      return isUnique && b.choose.chance(50)
                                 ? pair[0]
                                 : combine(b, Combiner::Add, pair[0], pair[1]);
                    }));
}

/// Each query sees the keys up to its own, and some more.
Value buildCausalMask(ProgramBuilder &b, ArrayRef<int64_t> shape) {
  return buildGeneric(
             b,
             {{},
              {b.emptyTensor(shape, b.getI1Type())},
              {b.getMultiDimIdentityMap(shape.size())}},
             [&](ArrayRef<Value>) {
               Value query = linalg::IndexOp::create(b, shape.size() - 2);
               Value last =
                   combine(b, Combiner::Add, query,
                           b.indexConstant(b.choose.between(1, shape.back())));
               return SmallVector<Value>{arith::CmpIOp::create(
                   b, arith::CmpIPredicate::ule,
                   linalg::IndexOp::create(b, shape.size() - 1), last)};
             })
      .front();
}

} // namespace

void addOrdering(ProgramBuilder &b) {
  int64_t kind = b.choose.below(6);
  if (kind < 2)
    addSelection(b, kind == 0);
  else if (kind < 4)
    addIndexed(b, kind == 2);
  else
    (kind == 4 ? addSort : addScan)(b);
}

void addAttention(ProgramBuilder &b) {
  // The heads of a group share their keys and values.
  enum Loop : int64_t { Batch, Query, Column, Depth, Key, Group };
  Choices &choose = b.choose;
  bool isEven = !choose.chance(35);
  Shape loops = {b.drawSize(2)};
  loops.push_back(isEven ? choose.pick({16, 16, 32})
                         : choose.pick({1, 7, 20, 33}));
  loops.push_back(choose.pick({16, 16, 32}));
  loops.push_back(choose.pick({16, 32, 32, 64}));
  loops.push_back(isEven || choose.chance(40) ? choose.pick({16, 32, 64})
                                              : choose.pick({5, 17, 50}));
  if (product(loops) > 1 << 19)
    loops[Batch] = 1;
  Shape heads = {Batch};
  if (choose.chance(30)) {
    loops.push_back(2);
    heads.push_back(Group);
  }
  auto mapOf = [&](Shape used, ArrayRef<int64_t> inner) {
    llvm::append_range(used, inner);
    return mapOnto(b, std::ssize(loops), used);
  };
  SmallVector<AffineMap> maps = {
      mapOf(heads, {Query, Depth}), mapOf({Batch}, {Key, Depth}),
      choose.chance(25) ? mapOf({Batch}, {Column, Key})
                        : mapOf({Batch}, {Key, Column})};
  Type type = choose.chance(25) ? b.getF32Type() : Type(b.getF16Type());
  SmallVector<Value> inputs;
  for (AffineMap map : maps)
    inputs.push_back(operandOf(b, shapeUnder(map, loops), type));
  inputs.push_back(b.constant(
      b.getFloatAttr(type, choose.pick({0.03125, 0.0625, 0.015625}))));
  maps.push_back(mapOf({}, {}));
  if (choose.chance(45)) {
    maps.push_back(mapOf(choose.chance(40) ? Shape() : heads, {Query, Key}));
    Shape shape = shapeUnder(maps.back(), loops);
    inputs.push_back(choose.chance(50) ? buildCausalMask(b, shape)
                                       : b.tensorOf(shape, type));
  }
  maps.push_back(mapOf(heads, {Query, Column}));
  b.offer(
      buildExt(b, "attention", inputs,
               b.emptyTensor(shapeUnder(maps.back(), loops), type),
               NamedAttribute("indexing_maps", b.getAffineMapArrayAttr(maps)),
               b.getF32Type(), [](ArrayRef<Value> score) { return score[0]; })
          .front());
}

} // namespace shapefuzz
