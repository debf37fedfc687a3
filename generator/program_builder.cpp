#include "generator/program_builder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace shapefuzz {

using namespace mlir;

/// Leaves room for the growth of a few ops within 64 bits.
constexpr int64_t kMaxHugeElements = int64_t{1} << 38;
constexpr int64_t kMaxFreshElements = 192;

int64_t product(ArrayRef<int64_t> sizes) { return llvm::product_of(sizes); }

Type elementTypeOf(Value value) { return getElementTypeOrSelf(value); }

Type drawScalarType(Choices &choose, ProgramLevel level, MLIRContext &context) {
  struct Entry {
    Type type;
    unsigned weight;
  };
  Builder b(&context);
  const Entry types[] = {
      {b.getI32Type(), 10}, {b.getF32Type(), 7},
      {b.getI8Type(), 2},   {b.getI16Type(), 2},
      {b.getI64Type(), 3},  {b.getF16Type(), 3},
      {b.getBF16Type(), 2}, {b.getF64Type(), level == ProgramLevel::Any}};
  return choose.pickWeighted(types).type;
}

ProgramBuilder::ProgramBuilder(MLIRContext &context, Choices &choose,
                               const Style &style)
    : ImplicitLocOpBuilder(UnknownLoc::get(&context), &context), choose(choose),
      style(style) {
  program.style = style;
  program.module = ModuleOp::create(getLoc());
  setInsertionPointToEnd(program.module->getBody());
  program.function =
      func::FuncOp::create(*this, "main", getFunctionType({}, {}));
  entry = program.function.addEntryBlock();
  setInsertionPointToEnd(entry);
}

ProgramBuilder::Scope::Scope(ProgramBuilder &builder, Block *block)
    : builder(builder), guard(builder), poolSize(builder.pool.size()) {
  if (block->mightHaveTerminator())
    builder.setInsertionPoint(block->getTerminator());
  else
    builder.setInsertionPointToEnd(block);
}

bool ProgramBuilder::isEmpty() const {
  return llvm::all_of(*entry, llvm::IsaPred<arith::ConstantOp>);
}

static bool isDataUsed(Value value) {
  return llvm::any_of(value.getUsers(), [](Operation *user) {
    return !isa<tensor::DimOp>(user) && !isOpTriviallyDead(user);
  });
}

SmallVector<Value> ProgramBuilder::chooseResults() {
  // An offered value is kept, so its own uses count even when it has none.
  DenseSet<Operation *> offered;
  for (Value value : pool)
    offered.insert(value.getDefiningOp());
  auto isUsed = [&](Value value) {
    return isDataUsed(value) ||
           llvm::any_of(value.getUsers(), [&](Operation *user) {
             return offered.contains(user) && !isa<tensor::DimOp>(user);
           });
  };

  SmallVector<Value> results;
  for (Value value : pool) {
    bool isArgument = isa<BlockArgument>(value);
    // The caller sees a memref argument anyway, but an allocation only as a
    // result.
    if (isa<MemRefType>(value.getType())
            ? !isArgument
            : (!isArgument && !isUsed(value)) ||
                  choose.chance(isArgument ? 2 : style.extraResultPercent))
      results.push_back(value);
  }
  return results;
}

void ProgramBuilder::eraseDeadCode() {
  SmallVector<Operation *> ops;
  program.function.getBody().walk([&](Operation *op) { ops.push_back(op); });
  // Users come before their operands' ops, and regions' ops after their parent.
  DenseSet<Operation *> erased;
  for (Operation *op : llvm::reverse(ops)) {
    if (erased.contains(op) || !isOpTriviallyDead(op))
      continue;
    op->walk([&](Operation *nested) { erased.insert(nested); });
    op->erase();
  }
  for (unsigned i : llvm::reverse(llvm::seq(entry->getNumArguments()))) {
    if (!entry->getArgument(i).use_empty())
      continue;
    entry->eraseArgument(i);
    program.arguments.erase(program.arguments.begin() + i);
  }
}

GeneratedProgram ProgramBuilder::finish() {
  SmallVector<Value> results = chooseResults();
  func::ReturnOp::create(*this, results);
  eraseDeadCode();
  program.function.setType(getFunctionType(entry->getArgumentTypes(),
                                           ValueRange(results).getTypes()));
  return std::move(program);
}

Value ProgramBuilder::shaped(Value value, ArrayRef<int64_t> shape) {
  if (auto type = dyn_cast<ShapedType>(value.getType());
      type && !type.hasStaticShape())
    program.dynamicShapes[value] = Shape(shape);
  return value;
}

Value ProgramBuilder::bounded(Value index, Interval interval) {
  bounds[index] = interval;
  return index;
}

Shape ProgramBuilder::shapeOf(Value value) const {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type)
    return {};
  return type.hasStaticShape() ? Shape(type.getShape())
                               : program.dynamicShapes.lookup(value);
}

Value ProgramBuilder::find(function_ref<bool(Value)> fits) {
  SmallVector<Value> candidates = llvm::filter_to_vector(pool, fits);
  if (candidates.empty() || choose.chance(8))
    return {};
  return choose.chance(style.revisitPercent) ? choose.pick(candidates)
                                             : candidates.back();
}

Value ProgramBuilder::pickAny(Type type) {
  SmallVector<Value> candidates = llvm::filter_to_vector(
      pool, [&](Value value) { return value.getType() == type; });
  return candidates.empty() ? addArgument(type) : choose.pick(candidates);
}

Value ProgramBuilder::addArgument(Type type, ArrayRef<int64_t> shape) {
  Value argument = entry->addArgument(type, getLoc());
  program.arguments.push_back(
      {*ElementType::of(getElementTypeOrSelf(type)), Shape(shape)});
  offer(shaped(argument, shape));
  return argument;
}

Value ProgramBuilder::addIndices(ArrayRef<int64_t> shape, int64_t limit) {
  addArgument(RankedTensorType::get(shape, getI32Type()), shape);
  program.arguments.back().indexLimit = limit;
  return pool.pop_back_val();
}

Value ProgramBuilder::addIndexArgument(Interval interval) {
  Value argument = addArgument(getIndexType());
  program.arguments.back().interval = interval;
  return bounded(argument, interval);
}

bool ProgramBuilder::isWithin(ArrayRef<int64_t> shape,
                              ShapeLimits limits) const {
  int64_t rank = shape.size();
  return limits.minRank <= rank && rank <= limits.maxRank &&
         product(shape) <= (style.huge ? kMaxHugeElements
                                       : limits.maxElements * style.sizeScale);
}

/// Gives `size` again, in a way that shows a bound and a factor of it.
static Value withKnownForm(OpBuilder &builder, Choices &choose, Value dim,
                           int64_t size) {
  Location at = dim.getLoc();
  auto number = [&](int64_t value) {
    return arith::ConstantIndexOp::create(builder, at, value);
  };
  if (choose.chance(70)) {
    int64_t bound = choose.pick<int64_t>(
        {size, static_cast<int64_t>(llvm::PowerOf2Ceil(size)), 4096, 1 << 20});
    dim =
        arith::MinUIOp::create(builder, at, dim, number(std::max(size, bound)));
  }
  int64_t factor = choose.chance(50) ? size & -size : choose.divisorOf(size);
  if (factor == 1)
    return dim;
  Value step = number(factor);
  return arith::MulIOp::create(
      builder, at, arith::DivUIOp::create(builder, at, dim, step), step);
}

Value ProgramBuilder::addInput(ArrayRef<int64_t> shape, Type elementType) {
  auto type = RankedTensorType::get(hideSizes(shape), elementType);
  Value argument = addArgument(type, shape);
  if (type.hasStaticShape() || !style.boundsSizes)
    return argument;
  OpBuilder top = OpBuilder::atBlockBegin(entry);
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(top, getLoc(), argument);
  for (auto [mixed, size] : llvm::zip(sizes, shape))
    if (auto dim = dyn_cast<Value>(mixed))
      mixed = withKnownForm(top, choose, dim, size);
  SmallVector<OpFoldResult> zeros(shape.size(), getIndexAttr(0));
  SmallVector<OpFoldResult> ones(shape.size(), getIndexAttr(1));
  pool.back() = shaped(tensor::ExtractSliceOp::create(
                           top, getLoc(), type, argument, zeros, sizes, ones),
                       shape);
  return pool.back();
}

Value ProgramBuilder::pickTensor(ShapeLimits limits) {
  if (Value found = findWithin<RankedTensorType>(limits))
    return found;
  Shape shape = drawShape(limits);
  Type elementType = drawElementType();
  return addInput(shape, elementType);
}

Value ProgramBuilder::tensorOf(ArrayRef<int64_t> shape, Type elementType) {
  Value found = find([&](Value value) {
    return isa<RankedTensorType>(value.getType()) &&
           elementTypeOf(value) == elementType && shapeOf(value) == shape;
  });
  // Taking the latest every time would make most binary ops `x op x`.
  if (found &&
      choose.chance(found.use_empty() && !isa<BlockArgument>(found) ? 70 : 45))
    return found;
  return addInput(shape, elementType);
}

Value ProgramBuilder::emptyTensor(ArrayRef<int64_t> shape, Type elementType) {
  SmallVector<OpFoldResult> sizes;
  for (int64_t size : shape)
    sizes.push_back(mixedSize(size));
  return shaped(tensor::EmptyOp::create(*this, sizes, elementType), shape);
}

Value ProgramBuilder::destination(ArrayRef<int64_t> shape, Type elementType) {
  if (!choose.chance(25))
    return emptyTensor(shape, elementType);
  // Overwriting a value that nothing has read would make its op dead.
  Value found = tensorOf(shape, elementType);
  return isa<BlockArgument>(found) || isDataUsed(found)
             ? found
             : emptyTensor(shape, elementType);
}

Value ProgramBuilder::castTensor(Value tensor, Type type) {
  if (tensor.getType() == type)
    return tensor;
  return shaped(tensor::CastOp::create(*this, type, tensor), shapeOf(tensor));
}

Type ProgramBuilder::drawElementType() {
  return varyElementType(style.elementType);
}

Type ProgramBuilder::varyElementType(Type usual) {
  return choose.chance(style.otherTypePercent)
             ? drawScalarType(choose, style.level, *getContext())
             : usual;
}

int64_t ProgramBuilder::drawSize(int64_t limit) {
  if (choose.chance(style.unitDimPercent))
    return 1;
  if (style.huge) {
    int64_t factor = choose.pick({1, 4, 12, 64});
    return factor * choose.between(2, 400);
  }
  int64_t size =
      choose.pick({2, 3, 4, 2, 3, 4, 5, 6, 6, 7, 8, 8, 9, 12, 16, 17});
  if (size <= limit)
    return size;
  return limit < 2 ? 1 : choose.between(2, limit);
}

int64_t ProgramBuilder::drawLongSize() {
  int64_t size =
      choose.pick({64, 32, 64, 96, 128, 128, 192, 256, 512, 512, 1024, 2048});
  return choose.chance(30) ? size + choose.pick({1, -1, 2, 4, 8, -24}) : size;
}

Shape ProgramBuilder::drawShape(ShapeLimits limits) {
  int64_t rank = choose.pick({2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 3, 3, 3,
                              3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 0, 6, 7, 8});
  Shape shape(std::clamp(rank, limits.minRank, limits.maxRank));
  int64_t room = style.huge ? kMaxHugeElements
                            : std::min(limits.maxElements, kMaxFreshElements);
  for (auto [position, size] : llvm::enumerate(shape)) {
    // Each dim that is still to come should get a size of 2 at least.
    int64_t limit = std::max<int64_t>(room >> (shape.size() - 1 - position),
                                      std::min<int64_t>(room, 2));
    size = drawSize(limit);
    if (size > limit)
      size = std::min<int64_t>(limit, 4);
    room /= size;
  }
  choose.shuffle(shape);
  if (!shape.empty() && choose.chance(style.longDimPercent)) {
    int64_t &size = shape[choose.below(shape.size())];
    int64_t others = product(shape) / size;
    for (size = drawLongSize();
         size > 1 && others * size > limits.maxElements * style.sizeScale;)
      size /= 2;
  }
  return shape;
}

Shape ProgramBuilder::hideSizes(ArrayRef<int64_t> shape) {
  Shape hidden(shape);
  for (int64_t &size : hidden)
    if (choose.chance(style.dynamicPercent))
      size = ShapedType::kDynamic;
  return hidden;
}

Value ProgramBuilder::constant(TypedAttr value) {
  if (getBlock() != entry && choose.chance(style.localConstantPercent))
    return arith::ConstantOp::create(*this, value);
  Value &shared = constants[value];
  if (!shared) {
    OpBuilder top = OpBuilder::atBlockBegin(entry);
    shared = arith::ConstantOp::create(top, getLoc(), value);
  }
  return shared;
}

Value ProgramBuilder::indexConstant(int64_t value) {
  return bounded(constant(getIndexAttr(value)), {value, value});
}

Value ProgramBuilder::dynamicSize(int64_t size) {
  if (choose.chance(30))
    return indexConstant(size);
  for (Value value : llvm::reverse(pool)) {
    if (value.getType().isIndex() &&
        Interval{size, size}.contains(boundsOf(value)))
      return value;
    auto type = dyn_cast<RankedTensorType>(value.getType());
    if (!type || type.hasStaticShape())
      continue;
    Shape shape = shapeOf(value);
    for (int64_t dim : llvm::seq(type.getRank()))
      if (shape[dim] == size && type.isDynamicDim(dim))
        return bounded(tensor::DimOp::create(*this, value, indexConstant(dim)),
                       {size, size});
  }
  if (style.level == ProgramLevel::Any && choose.chance(40))
    return addIndexArgument({size, size});
  return indexConstant(size);
}

OpFoldResult ProgramBuilder::mixedSize(int64_t size) {
  if (choose.chance(style.dynamicPercent))
    return dynamicSize(size);
  return getIndexAttr(size);
}

SmallVector<Value> ProgramBuilder::dynamicSizesOf(ShapedType type,
                                                  ArrayRef<int64_t> shape) {
  SmallVector<Value> sizes;
  for (auto [dim, size] : llvm::enumerate(shape))
    if (type.isDynamicDim(dim))
      sizes.push_back(dynamicSize(size));
  return sizes;
}

SmallVector<OpFoldResult> ProgramBuilder::mixedSizesOf(Value value) {
  SmallVector<OpFoldResult> sizes;
  Shape shape = shapeOf(value);
  for (auto [dim, size] : llvm::enumerate(shape))
    sizes.push_back(cast<ShapedType>(value.getType()).isDynamicDim(dim)
                        ? OpFoldResult(dynamicSize(size))
                        : getIndexAttr(size));
  return sizes;
}

} // namespace shapefuzz
