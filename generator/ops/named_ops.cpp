#include "generator/ops/arithmetic.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace shapefuzz {

using namespace mlir;

void addFill(ProgramBuilder &b) {
  Value like = b.pickTensor();
  Value scalar = scalarOf(b, elementTypeOf(like));
  b.offer(buildNamed(b, "linalg.fill", scalar,
                     b.destination(b.shapeOf(like), elementTypeOf(like))));
}

/// A type that named ops can cast `type` to, with no poison.
static Type drawCastType(ProgramBuilder &b, Type type) {
  Type other = b.varyElementType(type);
  bool sameWidth =
      other.getIntOrFloatBitWidth() == type.getIntOrFloatBitWidth();
  return isa<FloatType>(type) && (other.isInteger() || sameWidth) ? type
                                                                  : other;
}

void addCopy(ProgramBuilder &b) {
  Value source = b.pickTensor();
  Type type = drawCastType(b, elementTypeOf(source));
  SmallVector<NamedAttribute> attributes;
  if (type.isInteger() && b.choose.chance(30))
    attributes.emplace_back(
        "cast", b.getAttr<linalg::TypeFnAttr>(linalg::TypeFn::cast_unsigned));
  b.offer(buildNamed(b, "linalg.copy", source,
                     b.destination(b.shapeOf(source), type), attributes));
}

/// An init whose dims are dynamic exactly where `sizes` are, as the ops that
/// compare types and not shapes demand.
static Value retype(ProgramBuilder &b, Value init, ArrayRef<int64_t> sizes) {
  return b.castTensor(init, RankedTensorType::get(sizes, elementTypeOf(init)));
}

static ArrayRef<int64_t> staticSizesOf(Value tensor) {
  return cast<ShapedType>(tensor.getType()).getShape();
}

void addTranspose(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 2});
  Shape order = b.choose.permutation(b.shapeOf(source).size());
  SmallVector<int64_t> shape =
      applyPermutation(ArrayRef(b.shapeOf(source)), order);
  Value init = retype(b, b.destination(shape, elementTypeOf(source)),
                      applyPermutation(staticSizesOf(source), order));
  b.offer(b.shaped(
      linalg::TransposeOp::create(b, source, init, order)->getResult(0),
      shape));
}

void addBroadcast(ProgramBuilder &b) {
  Value source = b.pickTensor({.maxRank = 6, .maxElements = 128});
  Shape shape = b.shapeOf(source);
  Shape sizes(staticSizesOf(source));
  int64_t count = b.choose.between(1, 2);
  Shape added = b.choose.subset(shape.size() + count, count);
  llvm::sort(added);
  for (int64_t dim : added) {
    int64_t size = std::min<int64_t>(b.drawSize(4), 64);
    shape.insert(shape.begin() + dim, size);
    sizes.insert(sizes.begin() + dim, b.hideSizes(size).front());
  }
  Value init = retype(b, b.destination(shape, elementTypeOf(source)), sizes);
  b.offer(b.shaped(
      linalg::BroadcastOp::create(b, source, init, added)->getResult(0),
      shape));
}

void addReduce(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  Shape shape = b.shapeOf(source);
  Shape sizes(staticSizesOf(source));
  int64_t count = b.choose.chance(30) ? b.choose.between(1, shape.size()) : 1;
  Shape reduced = b.choose.subset(shape.size(), count);
  llvm::sort(reduced);
  for (int64_t dim : llvm::reverse(reduced)) {
    shape.erase(shape.begin() + dim);
    sizes.erase(sizes.begin() + dim);
  }
  Type type = b.varyElementType(elementTypeOf(source));
  Value init = retype(b, accumulator(b, shape, type), sizes);
  auto op = linalg::ReduceOp::create(b, source, init, reduced, nullptr);
  buildBody(b, op, [&](ArrayRef<Value> scalars) {
    Value term = convert(b, scalars[0], type);
    return SmallVector<Value>{
        combine(b, drawCombiner(b, type), term, scalars[1])};
  });
  b.offer(b.shaped(op->getResult(0), shape));
}

void addMap(ProgramBuilder &b) {
  SmallVector<Value> inputs = {b.pickTensor()};
  Shape shape = b.shapeOf(inputs[0]);
  ArrayRef<int64_t> sizes = staticSizesOf(inputs[0]);
  Type type = b.varyElementType(elementTypeOf(inputs[0]));
  if (b.choose.chance(50))
    inputs.push_back(retype(b, b.tensorOf(shape, type), sizes));
  bool readsInit = b.choose.chance(25);
  Value init = retype(
      b, readsInit ? b.tensorOf(shape, type) : b.destination(shape, type),
      sizes);
  auto op = linalg::MapOp::create(b, inputs, init, nullptr);
  buildBody(b, op, [&](ArrayRef<Value> scalars) {
    return SmallVector<Value>{
        mix(b, scalars.drop_back(readsInit ? 0 : 1), type)};
  });
  b.offer(b.shaped(op->getResult(0), shape));
}

void addNamedElementwise(ProgramBuilder &b) {
  SmallVector<Value> inputs = {b.pickTensor()};
  Shape shape = b.shapeOf(inputs[0]);
  Type type = elementTypeOf(inputs[0]);
  bool unary = isa<FloatType>(type) && b.choose.chance(25);
  StringRef name =
      unary ? b.choose.pick({"negf", "abs", "square"})
            : b.choose.pick({"add", "sub", "sub", "mul", "max", "min"});
  if (!b.choose.chance(30)) {
    if (!unary)
      inputs.push_back(b.tensorOf(shape, type));
    b.offer(buildNamed(b, ("linalg." + name).str(), inputs,
                       b.destination(shape, type)));
    return;
  }

  SmallVector<AffineMap> maps(unary ? 2 : 3,
                              b.getMultiDimIdentityMap(shape.size()));
  if (!unary) {
    Shape used =
        b.choose.subset(shape.size(), b.choose.between(0, shape.size()));
    maps[1] =
        maps[1].getSubMap(SmallVector<unsigned>(used.begin(), used.end()));
    inputs.push_back(b.tensorOf(shapeUnder(maps[1], shape), type));
  }
  std::string kind =
      name.str() + (name == "max" || name == "min" ? "_signed" : "");
  b.offer(buildNamed(b, "linalg.elementwise", inputs,
                     b.destination(shape, type),
                     {{"kind", b.getAttr<linalg::ElementwiseKindAttr>(
                                   *linalg::symbolizeElementwiseKind(kind))},
                      {"indexing_maps", b.getAffineMapArrayAttr(maps)}}));
}

} // namespace shapefuzz
