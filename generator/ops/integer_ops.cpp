// Integer arithmetic for the analyses of ranges, signs and divisibility. Values
// may be negative and may wrap, and constants lie where a narrower type ends.

#include "generator/ops/arithmetic.h"
#include "generator/ops/ops.h"
#include "generator/ops/structured.h"
#include "generator/ops/vectors.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

namespace shapefuzz {

using namespace mlir;

namespace {

unsigned widthOf(Type type) {
  return ElementType::of(getElementTypeOrSelf(type))->width;
}

/// A compiler of models may choose the width of an index.
Type drawIntegerType(ProgramBuilder &b) {
  return b.style.level == ProgramLevel::Any && b.choose.chance(40)
             ? Type(b.getIndexType())
             : b.getIntegerType(b.choose.pick({32, 32, 64, 64, 16, 8}));
}

/// A power of two that is positive in `type`, and mostly ends a narrower one.
int64_t drawBoundary(Choices &choose, Type type) {
  int64_t exponent = choose.pick({31, 32, 31, 32, 7, 8, 15, 16, 40});
  if (exponent + 1 >= widthOf(type))
    exponent = choose.between(1, widthOf(type) - 2);
  return int64_t{1} << exponent;
}

enum class Link {
  Sum,
  Product,
  Division,
  Extreme,
  Clamp,
  Bits,
  Shift,
  Casts,
  Join
};

/// Ops on one type, each of which takes the result of the one before.
class IntegerChain {
public:
  IntegerChain(ProgramBuilder &b, ArrayRef<Value> sources)
      : b(b), type(sources.front().getType()), values(sources),
        favourite(b.choose.between(2, 12)),
        isOfIndexOps(type.isIndex() && b.choose.chance(35)) {}

  /// It keeps to a few kinds of links, so that each meets the others often.
  Value extend(int64_t length) {
    SmallVector<Link> links(b.choose.between(1, 4));
    for (Link &link : links)
      link = Link(b.choose.between(int(Link::Sum), int(Link::Join)));
    for (; length > 0; --length)
      values.push_back(addLink(b.choose.pick(links), values.back()));
    // These are the ops that passes fold by what they know of an operand.
    return b.choose.chance(35)
               ? values.back()
               : addLink(b.choose.pick({Link::Division, Link::Division,
                                        Link::Join, Link::Casts}),
                         values.back());
  }

private:
  /// The index dialect has arith's names without their last letter.
  Value apply(StringRef name, Value lhs, Value rhs) {
    StringAttr full = isOfIndexOps
                          ? b.getStringAttr("index." + name.drop_back())
                          : b.getStringAttr("arith." + name);
    return b.create(b.getLoc(), full, {lhs, rhs}, type)->getResult(0);
  }
  Value number(int64_t value) {
    return isOfIndexOps ? index::ConstantOp::create(b, value)
                        : b.constant(numberAttr(type, value));
  }
  Value earlier() { return b.choose.pick(values); }

  /// Facts about divisibility need the same factor in several places.
  int64_t drawPositive() {
    switch (b.choose.below(6)) {
    case 0:
    case 1:
    case 2:
      return favourite;
    case 3:
      return favourite * b.choose.between(2, 4);
    case 4:
      return b.choose.between(1, 9);
    default:
      return drawBoundary(b.choose, type) + b.choose.pick({0, 0, -1, 1});
    }
  }

  Value drawOperand() {
    if (b.choose.chance(30))
      return earlier();
    int64_t value = b.choose.chance(20) ? 0 : drawPositive();
    return number(b.choose.chance(20) ? -value : value);
  }

  Value divide(Value value) {
    StringRef name =
        b.style.level == ProgramLevel::Any && b.choose.chance(20)
            ? b.choose.pick({"floordivsi", "ceildivsi", "ceildivui"})
            : b.choose.pick({"remui", "remsi", "divui", "divsi"});
    return apply(name, value,
                 b.choose.chance(25) ? apply("maxsi", earlier(), number(1))
                                     : number(drawPositive()));
  }

  Value clamp(Value value) {
    int64_t high = drawPositive();
    int64_t low = b.choose.pick<int64_t>({0, 0, 1, -high});
    value = apply("maxsi", value, number(low));
    return apply("minsi", value, number(high));
  }

  /// One of two values, so that what is known of each has to be joined.
  Value join(Value value) {
    Value tested = b.choose.chance(60) ? value : earlier();
    Value limit = drawOperand();
    Value condition =
        isOfIndexOps ? index::CmpOp::create(
                           b, index::IndexCmpPredicate(b.choose.between(0, 9)),
                           tested, limit)
                     : drawComparison(b, tested, limit);
    Value other = drawOperand();
    if (b.style.level != ProgramLevel::Any || isa<VectorType>(type) ||
        b.choose.chance(40))
      return arith::SelectOp::create(b, condition, value, other);
    auto op = scf::IfOp::create(b, type, condition, /*withElseRegion=*/true);
    for (auto [block, yielded] :
         {std::pair(op.thenBlock(), value), std::pair(op.elseBlock(), other)}) {
      ProgramBuilder::Scope scope(b, block);
      scf::YieldOp::create(b, yielded);
    }
    return op.getResult(0);
  }

  Value cast(Value value, Type to) {
    return (b.choose.chance(50) ? convertUnsigned : convert)(b, value, to);
  }

  Value addLink(Link link, Value value) {
    auto withOperand = [&](StringRef name) {
      Value other = drawOperand();
      return b.choose.chance(20) ? apply(name, other, value)
                                 : apply(name, value, other);
    };
    switch (link) {
    case Link::Sum:
      return withOperand(b.choose.pick({"addi", "subi"}));
    case Link::Product:
      return withOperand("muli");
    case Link::Division:
      return divide(value);
    case Link::Extreme:
      return withOperand(b.choose.pick({"minsi", "maxsi", "minui", "maxui"}));
    case Link::Clamp:
      return clamp(value);
    case Link::Bits:
      return withOperand(b.choose.pick({"andi", "andi", "ori", "xori"}));
    case Link::Shift: {
      StringRef name = b.choose.pick({"shli", "shrsi", "shrui"});
      return apply(name, value,
                   b.choose.chance(30)
                       ? apply("andi", earlier(), number(widthOf(type) - 1))
                       : number(b.choose.below(widthOf(type))));
    }
    case Link::Casts:
      return cast(cast(value, drawIntegerType(b)), getElementTypeOrSelf(type));
    case Link::Join:
      return join(value);
    }
    llvm_unreachable("every link is handled");
  }

  ProgramBuilder &b;
  Type type;
  SmallVector<Value> values;
  int64_t favourite;
  bool isOfIndexOps;
};

} // namespace

void addIntegerChain(ProgramBuilder &b) {
  Type type = drawIntegerType(b);
  int64_t lanes =
      !type.isIndex() && b.choose.chance(20) ? b.choose.between(1, 4) : 0;
  SmallVector<Value> sources(b.choose.between(1, 2));
  for (Value &source : sources)
    source = lanes > 0             ? vectorOf(b, VectorType::get(lanes, type))
             : b.choose.chance(50) ? scalarOf(b, type)
                                   : b.addArgument(type);
  b.offer(IntegerChain(b, sources).extend(b.choose.between(1, 5)));
}

void addIntegerMap(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  Shape shape = b.shapeOf(source);
  Type type = drawIntegerType(b);
  if (elementTypeOf(source).isInteger())
    type = elementTypeOf(source);
  else
    source = b.tensorOf(shape, type);
  AffineMap identity = b.getMultiDimIdentityMap(shape.size());
  auto body = [&](ArrayRef<Value> scalars) {
    SmallVector<Value> sources = {scalars.front()};
    if (b.choose.chance(50))
      sources.push_back(convert(
          b, linalg::IndexOp::create(b, b.choose.below(shape.size())), type));
    b.choose.shuffle(sources);
    return SmallVector<Value>{
        IntegerChain(b, sources).extend(b.choose.between(1, 5))};
  };
  Value init = b.emptyTensor(shape, type);
  b.offer(
      buildGeneric(b, {{source}, {init}, {identity, identity}}, body).front());
}

void addLongStrideLoop(ProgramBuilder &b) {
  Type type = drawIntegerType(b);
  auto number = [&](int64_t value) {
    return b.constant(numberAttr(type, value));
  };
  int64_t end = drawBoundary(b.choose, type);
  int64_t step = std::max<int64_t>(1, end / b.choose.between(2, 8));
  int64_t start = b.choose.pick<int64_t>({0, 0, 0, 1, step, -step});
  // One step past the last trip, the counter still fits its type.
  end = std::min(end + b.choose.pick({0, 0, -1, 1}),
                 llvm::maxIntN(widthOf(type)) - step);
  Value lower = number(start);
  Value upper = number(end);
  bool isUnsigned = start >= 0 && b.choose.chance(20);
  if (b.choose.chance(40))
    upper = combine(b, isUnsigned ? Combiner::MinUnsigned : Combiner::Min,
                    b.addArgument(type), upper);
  else if (b.choose.chance(20))
    lower = combine(b, isUnsigned ? Combiner::MaxUnsigned : Combiner::Max,
                    b.addArgument(type), lower);
  Value stride = number(step);
  auto loop = scf::ForOp::create(b, lower, upper, stride, scalarOf(b, type));
  loop.setUnsignedCmp(isUnsigned);
  {
    ProgramBuilder::Scope scope(b, loop.getBody());
    Value carried = loop.getRegionIterArg(0);
    Value term = IntegerChain(b, {carried, loop.getInductionVar()})
                     .extend(b.choose.below(3));
    scf::YieldOp::create(b, combine(b, Combiner::Add, carried, term));
  }
  b.offer(loop.getResult(0));
}

} // namespace shapefuzz
