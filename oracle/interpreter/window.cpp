#include "oracle/interpreter/window.h"

#include "core/program.h"
#include "core/verdict.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/RegionUtils.h"
#include "oracle/interpreter/attention.h"
#include "oracle/interpreter/interpreter.h"
#include "oracle/interpreter/places.h"

namespace shapefuzz {

using namespace mlir;
using namespace interpreter;

namespace {

constexpr int64_t kMostElements = int64_t{1} << 24;
/// An op that has no rule here runs whole, if its tensors are this small.
constexpr int64_t kMostOfWhole = int64_t{1} << 18;
constexpr uint64_t kMostSteps = 1'000'000'000;

using Positions = std::vector<int64_t>;

int64_t countOf(ArrayRef<int64_t> shape) {
  return llvm::product_of(shape, int64_t{1});
}

struct Box {
  Shape offsets;
  Shape sizes;
};

/// The least and greatest values of an index over a box of loops.
std::pair<int64_t, int64_t> rangeOf(AffineExpr index, const Box &loops) {
  if (auto number = dyn_cast<AffineConstantExpr>(index))
    return {number.getValue(), number.getValue()};
  if (auto loop = dyn_cast<AffineDimExpr>(index)) {
    int64_t first = loops.offsets[loop.getPosition()];
    return {first, first + loops.sizes[loop.getPosition()] - 1};
  }
  auto binary = cast<AffineBinaryOpExpr>(index);
  auto [low, high] = rangeOf(binary.getLHS(), loops);
  auto [least, most] = rangeOf(binary.getRHS(), loops);
  if (index.getKind() == AffineExprKind::Add)
    return {low + least, high + most};
  if (index.getKind() == AffineExprKind::Mul)
    return std::minmax({low * least, low * most, high * least, high * most});
  int64_t divisor = std::max<int64_t>(least, 1);
  if (index.getKind() == AffineExprKind::CeilDiv)
    return {llvm::divideCeilSigned(low, divisor),
            llvm::divideCeilSigned(high, divisor)};
  int64_t first = llvm::divideFloorSigned(low, divisor);
  int64_t last = llvm::divideFloorSigned(high, divisor);
  if (index.getKind() == AffineExprKind::FloorDiv)
    return {first, last};
  return first == last
             ? std::pair(low - first * divisor, high - first * divisor)
             : std::pair(int64_t{0}, divisor - 1);
}

/// Builds a small function that computes the elements that are asked for. After
/// a failure it goes on with placeholders.
class Window {
public:
  Window(func::FuncOp function, const Inputs &patterns)
      : function(function), patterns(patterns),
        builder(function.getLoc(), function.getContext()),
        scratch(ModuleOp::create(function.getLoc())) {
    builder.setInsertionPointToStart(scratch->getBody());
    small = func::FuncOp::create(builder, "window",
                                 builder.getFunctionType({}, {}));
    builder.setInsertionPointToStart(small.addEntryBlock());
  }

  llvm::Expected<Evaluation> evaluateAt(Type element,
                                        const Placement &placement,
                                        ArrayRef<int64_t> positions) {
    Value result = follow(element, placement, positions);
    if (failure)
      return makeError(Verdict::Unsupported, *failure);
    func::ReturnOp::create(builder, result);
    small.setType(builder.getFunctionType(small.front().getArgumentTypes(),
                                          result.getType()));
    std::set<std::string> none;
    llvm::Expected<Evaluation> evaluation =
        evaluate(small, inputs,
                 {.stepLimit = kMostSteps,
                  .maySpeculate = true,
                  .allowedUnknowns = &none});
    if (evaluation)
      evaluation->arguments.clear();
    return evaluation;
  }

private:
  Value undefined(ArrayRef<int64_t> shape, Type element) {
    return tensor::EmptyOp::create(builder, shape, element);
  }

  Value fail(const Twine &cause, ArrayRef<int64_t> shape, Type element) {
    if (!failure)
      failure = cause.str();
    return undefined(shape, element);
  }

  Value addInput(Type type, Tensor tensor) {
    inputs.push_back(std::move(tensor));
    return small.front().addArgument(type, builder.getLoc());
  }

  Value addFlatInput(Type element, std::vector<uint64_t> elements) {
    Shape shape = {std::ssize(elements)};
    return addInput(RankedTensorType::get(shape, element),
                    {*ElementType::of(element), shape, std::move(elements)});
  }

  const Tensor *patternOf(Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && argument.getOwner() == &function.front()
               ? &patterns[argument.getArgNumber()]
               : nullptr;
  }

  Value reshape(Value tensor, ArrayRef<int64_t> shape) {
    return builder
        .create(builder.getLoc(), builder.getStringAttr("tensor.reshape"),
                {tensor, arith::ConstantOp::create(
                             builder, builder.getIndexTensorAttr(shape))},
                RankedTensorType::get(shape, getElementTypeOrSelf(tensor)))
        ->getResult(0);
  }

  /// Element `i` is element `order[i]` of all `parts` in a row.
  Value pick(ArrayRef<Value> parts, std::vector<uint64_t> order) {
    auto flat = llvm::map_to_vector(parts, [&](Value part) {
      return reshape(part, countOf(shapeOf(part)));
    });
    Value all = flat.size() == 1 ? flat.front()
                                 : tensor::ConcatOp::create(builder, 0, flat);
    if (llvm::equal(order, llvm::seq<uint64_t>(shapeOf(all).front())))
      return all;
    Value init = undefined(std::ssize(order), getElementTypeOrSelf(all));
    AffineMap same = builder.getMultiDimIdentityMap(1);
    return linalg::GenericOp::create(
               builder, init.getType(),
               addFlatInput(builder.getIndexType(), std::move(order)), init,
               ArrayRef({same, same}), utils::IteratorType::parallel,
               [&](OpBuilder &body, Location at, ValueRange elements) {
                 linalg::YieldOp::create(
                     body, at,
                     tensor::ExtractOp::create(body, at, all, elements.front())
                         .getResult());
               })
        .getResult(0);
  }

  Value follow(Type element, const Placement &placement,
               ArrayRef<int64_t> positions) {
    llvm::MapVector<Value, std::pair<Positions, std::vector<size_t>>> groups;
    for (auto [slot, position] : llvm::enumerate(positions)) {
      Place place = placement(position);
      auto &[wanted, slots] = groups[place.value];
      wanted.push_back(place.position);
      slots.push_back(slot);
    }
    SmallVector<Value> parts;
    std::vector<uint64_t> order(positions.size());
    uint64_t next = 0;
    for (const auto &[source, group] : groups) {
      if (!source || getElementTypeOrSelf(source) != element)
        return fail("an element has no source of its type",
                    std::ssize(positions), element);
      parts.push_back(elementsOf(source, group.first));
      for (size_t slot : group.second)
        order[slot] = next++;
    }
    return pick(parts, std::move(order));
  }

  /// A flat tensor.
  Value elementsOf(Value value, ArrayRef<int64_t> positions) {
    Type element = getElementTypeOrSelf(value);
    int64_t count = std::ssize(positions);
    if (failure)
      return undefined(count, element);
    if (!isa<ShapedType>(value.getType()))
      return tensor::SplatOp::create(builder, wholeOf(value), ArrayRef(count));
    if (const Tensor *pattern = patternOf(value)) {
      std::vector<uint64_t> elements(count);
      for (auto [bits, position] : llvm::zip(elements, positions))
        bits = pattern->elements[position % pattern->elements.size()];
      return addFlatInput(element, std::move(elements));
    }
    llvm::Expected<Placement> placement = findPlacement(value);
    if (!placement)
      return fail(toString(placement.takeError()), count, element);
    if (*placement)
      return follow(element, *placement, positions);
    Operation *op = value.getDefiningOp();
    if (!op || isa<tensor::EmptyOp>(op) ||
        op->getName().getStringRef() == "flow.tensor.empty")
      return undefined(count, element);
    if (SplatElementsAttr splat; matchPattern(value, m_Constant(&splat)))
      return arith::ConstantOp::create(
          builder, splat.resizeSplat(RankedTensorType::get(count, element)));
    if (!isa<linalg::LinalgOp, linalg::SoftmaxOp>(op))
      return pick(wholeOf(value), {positions.begin(), positions.end()});

    std::vector<Point> points;
    for (auto [slot, position] : llvm::enumerate(positions))
      points.push_back({coordinatesOf(position, shapeOf(value)), slot});
    SmallVector<Value> parts;
    std::vector<uint64_t> order(count);
    computeInBoxes(cast<OpResult>(value), points, parts, order);
    return pick(parts, std::move(order));
  }

  struct Point {
    Shape at;
    size_t slot;
  };

  /// Halves the points until a box holds little else.
  void computeInBoxes(OpResult result, MutableArrayRef<Point> points,
                      SmallVectorImpl<Value> &parts,
                      MutableArrayRef<uint64_t> order) {
    Box box;
    for (size_t dim = 0; dim < points.front().at.size(); ++dim) {
      auto [low, high] = std::ranges::minmax(llvm::map_range(
          points, [&](const Point &point) { return point.at[dim]; }));
      box.offsets.push_back(low);
      box.sizes.push_back(high - low + 1);
    }
    if (countOf(box.sizes) > 2 * std::ssize(points) + 16 && !failure) {
      size_t dim = llvm::max_element(box.sizes) - box.sizes.begin();
      size_t half =
          llvm::partition(points,
                          [&](const Point &point) {
                            return point.at[dim] <
                                   box.offsets[dim] + box.sizes[dim] / 2;
                          }) -
          points.begin();
      computeInBoxes(result, points.take_front(half), parts, order);
      return computeInBoxes(result, points.drop_front(half), parts, order);
    }
    int64_t start = 0;
    for (Value part : parts)
      start += countOf(shapeOf(part));
    if (auto softmax = dyn_cast<linalg::SoftmaxOp>(result.getOwner())) {
      box.offsets[softmax.getDimension()] = 0;
      box.sizes[softmax.getDimension()] =
          shapeOf(result)[softmax.getDimension()];
      Value rows = boxOf(softmax.getInput(), box);
      parts.push_back(linalg::SoftmaxOp::create(builder, rows.getType(), rows,
                                                rows, softmax.getDimension())
                          ->getResult(0));
    } else {
      parts.push_back(computeBox(result, box));
    }
    for (auto &[at, slot] : points) {
      for (auto [index, offset] : llvm::zip(at, box.offsets))
        index -= offset;
      order[slot] = start + positionOf(at, box.sizes);
    }
  }

  Value boxOf(Value value, const Box &box) {
    if (!isa<ShapedType>(value.getType()))
      return wholeOf(value);
    Type element = getElementTypeOrSelf(value);
    for (auto [offset, size, extent] :
         llvm::zip(box.offsets, box.sizes, shapeOf(value)))
      if (offset < 0 || size < 1 || offset + size > extent)
        return fail("an index may leave its operand", box.sizes, element);
    if (value.getDefiningOp<tensor::EmptyOp>())
      return undefined(box.sizes, element);
    spent += countOf(box.sizes);
    if (failure || spent > kMostElements)
      return fail("its elements depend on too many others", box.sizes, element);
    Positions positions = {0};
    for (auto [offset, size, extent] :
         llvm::zip(box.offsets, box.sizes, shapeOf(value)))
      for (int64_t outer : std::exchange(positions, {}))
        llvm::append_range(
            positions,
            llvm::seq(outer * extent + offset, outer * extent + offset + size));
    return reshape(elementsOf(value, positions), box.sizes);
  }

  /// The op on just the iterations that give this box of its result.
  Value computeBox(OpResult result, const Box &box) {
    auto op = cast<linalg::LinalgOp>(result.getOwner());
    Box loops{Shape(op.getNumLoops(), 0), Shape(op.getStaticLoopRanges())};
    AffineMap stored = op.getIndexingMapMatchingResult(result);
    if (!stored.isProjectedPermutation())
      return fail("a result is not indexed by plain loops", box.sizes,
                  getElementTypeOrSelf(result));
    for (unsigned dim = 0; dim < stored.getNumResults(); ++dim) {
      loops.offsets[stored.getDimPosition(dim)] = box.offsets[dim];
      loops.sizes[stored.getDimPosition(dim)] = box.sizes[dim];
    }
    SmallVector<AffineExpr> moved;
    for (auto [loop, offset] : llvm::enumerate(loops.offsets))
      moved.push_back(builder.getAffineDimExpr(loop) + offset);
    SmallVector<Value> operands;
    SmallVector<AffineMap> maps;
    for (OpOperand &operand : op->getOpOperands()) {
      Box part;
      SmallVector<AffineExpr> indices;
      for (AffineExpr index :
           op.getMatchingIndexingMap(&operand).getResults()) {
        auto [low, high] = rangeOf(index, loops);
        part.offsets.push_back(low);
        part.sizes.push_back(high - low + 1);
        indices.push_back(index.replaceDims(moved) - low);
      }
      bool isRead =
          !op.isDpsInit(&operand) || op.payloadUsesValueFromOperand(&operand);
      operands.push_back(
          isRead ? boxOf(operand.get(), part)
                 : undefined(part.sizes, getElementTypeOrSelf(operand.get())));
      maps.push_back(AffineMap::get(moved.size(), 0, indices, op.getContext()));
    }
    IRMapping copies = capturesOf(op);
    ValueRange inits = ValueRange(operands).take_back(op.getNumDpsInits());
    auto copy = linalg::GenericOp::create(
        builder, inits.getTypes(), ValueRange(operands).drop_back(inits.size()),
        inits, maps, op.getIteratorTypesArray());
    op->getRegion(0).cloneInto(&copy.getRegion(), copies);
    for (auto index :
         llvm::to_vector(copy.getRegion().getOps<linalg::IndexOp>())) {
      ImplicitLocOpBuilder body(index.getLoc(), index->getNextNode());
      Value sum = arith::AddIOp::create(
          body, index,
          arith::ConstantIndexOp::create(body, loops.offsets[index.getDim()]));
      index.getResult().replaceAllUsesExcept(sum, sum.getDefiningOp());
    }
    copy.walk([&](tensor::ExtractOp extract) { readLargeTable(extract); });
    return copy.getResult(result.getResultNumber());
  }

  /// Its large tensors are left for readLargeTable.
  IRMapping capturesOf(Operation *op) {
    llvm::SetVector<Value> captured;
    getUsedValuesDefinedAbove(op->getRegions(), captured);
    IRMapping copies;
    for (Value value : captured)
      if (!isa<linalg::LinalgOp>(op) ||
          countOf(shapeOf(value)) <= kMostOfWhole ||
          !llvm::all_of(value.getUsers(), [&](Operation *user) {
            return !op->isProperAncestor(user) || isa<tensor::ExtractOp>(user);
          }))
        copies.map(value, wholeOf(value));
    return copies;
  }

  /// Where a table lies in an argument, if it is one run of that.
  std::optional<Place> findRun(Value table) {
    Place first{table};
    for (int64_t span = countOf(shapeOf(table)) - 1; !patternOf(first.value);) {
      Placement placement = llvm::expectedToOptional(findPlacement(first.value))
                                .value_or(nullptr);
      Operation *op = first.value.getDefiningOp();
      if (!placement ||
          (op && isa<tensor::InsertSliceOp, tensor::PadOp, tensor::ConcatOp,
                     linalg::PackOp, linalg::UnPackOp>(op)) ||
          (op && op->getName().getStringRef() == "flow.tensor.update") ||
          (op && op->getNumRegions() > 0))
        return std::nullopt;
      Place last = placement(first.position + span);
      first = placement(first.position);
      if (last.position - first.position != span)
        return std::nullopt;
    }
    return first;
  }

  void readLargeTable(tensor::ExtractOp extract) {
    Value table = extract.getTensor();
    if (small.getBody().isAncestor(table.getParentRegion()))
      return;
    IRRewriter body(extract);
    Location at = extract.getLoc();
    std::optional<Place> start = findRun(table);
    if (!start) {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(extract);
      return extract.getTensorMutable().set(
          fail("it indexes a large tensor that it computes", shapeOf(table),
               extract.getType()));
    }
    auto number = [&](int64_t value) -> Value {
      return arith::ConstantIndexOp::create(body, at, value);
    };
    Value position = number(0);
    for (auto [index, extent] :
         llvm::zip(extract.getIndices(), shapeOf(table))) {
      cf::AssertOp::create(body, at,
                           arith::CmpIOp::create(body, at,
                                                 arith::CmpIPredicate::ult,
                                                 index, number(extent)),
                           "the index is in bounds");
      position = arith::AddIOp::create(
          body, at, index,
          arith::MulIOp::create(body, at, position, number(extent)));
    }
    const std::vector<uint64_t> &pattern = patternOf(start->value)->elements;
    position =
        arith::AddIOp::create(body, at, position, number(start->position));
    position =
        arith::RemUIOp::create(body, at, position, number(std::ssize(pattern)));
    body.replaceOpWithNewOp<tensor::ExtractOp>(
        extract, addFlatInput(extract.getType(), pattern), position);
  }

  /// A scalar, or all of a small tensor.
  Value wholeOf(Value value) {
    if (Value known = wholes.lookupOrNull(value))
      return known;
    ArrayRef<int64_t> shape = shapeOf(value);
    Type element = getElementTypeOrSelf(value);
    bool isTensor = isa<ShapedType>(value.getType());
    if (ShapedType::isDynamicShape(shape) || countOf(shape) > kMostOfWhole)
      return fail(
          "an op that is not followed element by element has a large tensor",
          {}, builder.getI1Type());
    if (const Tensor *pattern = patternOf(value); pattern && !isTensor)
      return addInput(element,
                      {pattern->type, {}, {pattern->elements.front()}});
    Operation *op = value.getDefiningOp();
    Placement placement =
        llvm::expectedToOptional(findPlacement(value)).value_or(nullptr);
    if (isTensor && (placement || !op))
      return boxOf(value, {Shape(shape.size(), 0), Shape(shape)});
    if (!op)
      return placement ? wholeOf(placement(0).value)
                       : fail("a scalar has no source", {}, element);
    if (op->walk([](Operation *inner) {
            return WalkResult(llvm::failure(inner->getAttr("global") ||
                                            isa<SymbolUserOpInterface>(inner)));
          }).wasInterrupted())
      return fail("it uses a global or calls a function", shape,
                  builder.getI1Type());
    IRMapping copies = capturesOf(op);
    for (Value operand : op->getOperands())
      copies.map(operand, wholeOf(operand));
    if (failure)
      return undefined(shape, builder.getI1Type());
    Operation *copy = builder.clone(*op, copies);
    copy->walk([&](tensor::ExtractOp extract) { readLargeTable(extract); });
    wholes.map(op->getResults(), copy->getResults());
    return wholes.lookup(value);
  }

  func::FuncOp function;
  const Inputs &patterns;
  ImplicitLocOpBuilder builder;
  Program scratch;
  func::FuncOp small;
  Inputs inputs;
  IRMapping wholes;
  int64_t spent = 0;
  std::optional<std::string> failure;
};

} // namespace

llvm::Expected<Evaluation> evaluateResultAt(func::FuncOp function,
                                            const Inputs &inputs,
                                            unsigned result,
                                            ArrayRef<int64_t> positions) {
  if (Program expanded = withoutAttention(function))
    return evaluateResultAt(lookupFunction(*expanded, function.getName()),
                            inputs, result, positions);
  if (!function.getBody().hasOneBlock())
    return makeError(Verdict::Unsupported, "it branches");
  Value value = function.front().back().getOperand(result);
  return Window(function, inputs)
      .evaluateAt(
          getElementTypeOrSelf(value),
          [&](int64_t position) { return Place{value, position}; }, positions);
}

llvm::Expected<Evaluation> evaluateBufferAt(func::FuncOp kernel,
                                            const Inputs &inputs,
                                            unsigned argument,
                                            ArrayRef<int64_t> positions) {
  llvm::Expected<Placement> placement =
      findFinalPlacement(kernel.getArgument(argument));
  if (!placement)
    return placement.takeError();
  return Window(kernel, inputs)
      .evaluateAt(getElementTypeOrSelf(kernel.getArgument(argument)),
                  *placement, positions);
}

} // namespace shapefuzz
