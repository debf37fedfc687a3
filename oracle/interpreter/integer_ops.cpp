// The integer ops of the arith, index and math dialects.

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/symbols.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

using Wide = __int128;
using UnsignedWide = unsigned __int128;

/// The result cut to its width, given its true value with signed operands and
/// with unsigned ones. It is poison if it wraps and the op says that it cannot.
Scalar wrap(const Elements &x, Wide asSigned, UnsignedWide asUnsigned) {
  Scalar result = x.integer(asUnsigned);
  bool signedWrap = asSigned != result.signedValue(x.resultType().width);
  bool unsignedWrap = asUnsigned != result.bits;
  if (!signedWrap && !unsignedWrap)
    return result;
  auto [noSignedWrap, noUnsignedWrap] = x.at.cached([&] {
    auto op = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(
        x.at.instruction.op);
    return std::pair(op && op.hasNoSignedWrap(), op && op.hasNoUnsignedWrap());
  });
  if ((signedWrap && noSignedWrap) || (unsignedWrap && noUnsignedWrap))
    return Scalar::poison();
  return result;
}

/// Poison if bits were lost and the op says that it is `exact`.
Scalar unlessInexact(const Elements &x, uint64_t value, bool lostBits) {
  if (lostBits &&
      x.at.cached([&] { return x.at.instruction.op->hasAttr("isExact"); }))
    return Scalar::poison();
  return x.integer(value);
}

Scalar add(const Elements &x) {
  return wrap(x, Wide(x.signedA()) + x.signedB(),
              UnsignedWide(x.a.bits) + x.b.bits);
}

Scalar subtract(const Elements &x) {
  return wrap(x, Wide(x.signedA()) - x.signedB(),
              UnsignedWide(x.a.bits) - x.b.bits);
}

Scalar multiply(const Elements &x) {
  return wrap(x, Wide(x.signedA()) * x.signedB(),
              UnsignedWide(x.a.bits) * x.b.bits);
}

Scalar truncate(const Elements &x) { return wrap(x, x.signedA(), x.a.bits); }
Scalar signExtend(const Elements &x) { return x.integer(x.signedA()); }
Scalar zeroExtend(const Elements &x) { return x.integer(x.a.bits); }

/// For an op whose behaviour is undefined on these operands, if they are known.
Scalar forbid(const Elements &x, llvm::StringRef cause) {
  if (x.b.isDefined() && (x.b.bits == 0 || x.a.isDefined()))
    x.at.trap(cause);
  return {};
}

template <ElementFunction Divide>
Scalar unlessByZero(const Elements &x) {
  return x.b.bits == 0 ? forbid(x, "division by zero") : Divide(x);
}

template <ElementFunction Divide>
Scalar unlessOverflowing(const Elements &x) {
  if (x.signedB() == -1 && x.signedA() == llvm::minIntN(x.type.width))
    return forbid(x, "signed division overflows");
  return unlessByZero<Divide>(x);
}

Scalar divideUnsigned(const Elements &x) {
  return unlessInexact(x, x.a.bits / x.b.bits, x.a.bits % x.b.bits != 0);
}

Scalar divideSigned(const Elements &x) {
  return unlessInexact(x, x.signedA() / x.signedB(),
                       x.signedA() % x.signedB() != 0);
}

Scalar ceilDivideUnsigned(const Elements &x) {
  return x.integer(llvm::divideCeil(x.a.bits, x.b.bits));
}

Scalar ceilDivideSigned(const Elements &x) {
  return x.integer(llvm::divideCeilSigned(x.signedA(), x.signedB()));
}

Scalar floorDivideSigned(const Elements &x) {
  return x.integer(llvm::divideFloorSigned(x.signedA(), x.signedB()));
}

Scalar remainderUnsigned(const Elements &x) {
  return x.integer(x.a.bits % x.b.bits);
}

Scalar remainderSigned(const Elements &x) {
  return x.integer(x.signedA() % x.signedB());
}

Scalar shiftLeft(const Elements &x) {
  if (x.b.bits >= x.type.width)
    return Scalar::poison();
  return wrap(x, Wide(x.signedA()) << x.b.bits,
              UnsignedWide(x.a.bits) << x.b.bits);
}

template <bool IsSigned>
Scalar shiftRight(const Elements &x) {
  if (x.b.bits >= x.type.width)
    return Scalar::poison();
  return unlessInexact(
      x, IsSigned ? x.signedA() >> x.b.bits : x.a.bits >> x.b.bits,
      x.a.bits >> x.b.bits << x.b.bits != x.a.bits);
}

Scalar compareBy(const Elements &x, arith::CmpIPredicate predicate) {
  using enum arith::CmpIPredicate;
  std::strong_ordering order =
      llvm::is_contained({slt, sle, sgt, sge}, predicate)
          ? x.signedA() <=> x.signedB()
          : x.a.bits <=> x.b.bits;
  if (order == 0)
    return x.integer(llvm::is_contained({eq, sle, sge, ule, uge}, predicate));
  if (order < 0)
    return x.integer(llvm::is_contained({ne, slt, sle, ult, ule}, predicate));
  return x.integer(llvm::is_contained({ne, sgt, sge, ugt, uge}, predicate));
}

Scalar compareIntegers(const Elements &x) {
  return compareBy(x, arith::CmpIOp(x.at.instruction.op).getPredicate());
}

Scalar compareIndices(const Elements &x) {
  return compareBy(x, x.at.cached([&] {
    return *arith::symbolizeCmpIPredicate(
        stringifyEnum(index::CmpOp(x.at.instruction.op).getPred()));
  }));
}

Scalar power(const Elements &x) {
  // A negative power is 1 / x^-n, rounded toward zero.
  if (x.signedB() < 0 && x.a.bits == 0)
    return forbid(x, "zero has no negative power");
  if (x.signedB() < 0 && x.signedA() != 1 && x.signedA() != -1)
    return {};
  uint64_t result = 1;
  for (uint64_t square = x.a.bits, rest = x.b.bits; rest != 0;
       rest >>= 1, square *= square)
    if (rest & 1)
      result *= square;
  return x.integer(result);
}

/// Unlike other elementwise ops, it ignores the operand that it does not pick.
void select(Execution &at, arith::SelectOp op) {
  if (isa<BaseMemRefType>(op.getType()) ||
      (at.result().isShaped && !at.slot(op.getCondition()).isShaped &&
       at.scalar(op.getCondition()).isDefined()))
    return at.set(at.shaped(at.index(op.getCondition()) ? op.getTrueValue()
                                                        : op.getFalseValue()));
  mapElements(at, [](const Elements &x, unsigned) {
    if (x.a.isSymbolic())
      return applyToTerms(x, 0);
    return dependingOn(x.a, [&] { return x.a.bits ? x.b : x.c; });
  });
}

struct SharedOp {
  llvm::StringRef arith;
  llvm::StringRef index;
  ElementFunction function;
};

const SharedOp kSharedOps[] = {
    {"addi", "add", add},
    {"subi", "sub", subtract},
    {"muli", "mul", multiply},
    {"divui", "divu", unlessByZero<divideUnsigned>},
    {"divsi", "divs", unlessOverflowing<divideSigned>},
    {"ceildivui", "ceildivu", unlessByZero<ceilDivideUnsigned>},
    {"ceildivsi", "ceildivs", unlessOverflowing<ceilDivideSigned>},
    {"floordivsi", "floordivs", unlessOverflowing<floorDivideSigned>},
    {"remui", "remu", unlessByZero<remainderUnsigned>},
    {"remsi", "rems", unlessOverflowing<remainderSigned>},
    {"shli", "shl", shiftLeft},
    {"shrui", "shru", shiftRight<false>},
    {"shrsi", "shrs", shiftRight<true>},
    {"index_cast", "casts", signExtend},
    {"index_castui", "castu", zeroExtend},
    {"andi", "and", [](auto &x) { return x.integer(x.a.bits & x.b.bits); }},
    {"ori", "or", [](auto &x) { return x.integer(x.a.bits | x.b.bits); }},
    {"xori", "xor", [](auto &x) { return x.integer(x.a.bits ^ x.b.bits); }},
    {"minui", "minu", [](auto &x) { return x.a.bits < x.b.bits ? x.a : x.b; }},
    {"maxui", "maxu", [](auto &x) { return x.a.bits > x.b.bits ? x.a : x.b; }},
    {"minsi", "mins",
     [](auto &x) { return x.signedA() < x.signedB() ? x.a : x.b; }},
    {"maxsi", "maxs",
     [](auto &x) { return x.signedA() > x.signedB() ? x.a : x.b; }},
};

/// An op with two results has two rows.
const std::pair<llvm::StringRef, ElementFunction> kOtherOps[] = {
    {"arith.cmpi", compareIntegers},
    {"index.cmp", compareIndices},
    {"arith.extsi", signExtend},
    {"arith.extui", zeroExtend},
    {"arith.trunci", truncate},
    {"arith.addui_extended", add},
    {"arith.addui_extended",
     [](auto &x) {
       return Scalar::ofInteger((UnsignedWide(x.a.bits) + x.b.bits) >>
                                x.type.width);
     }},
    // Newer than the linked MLIR, and so only in IREE's dumps.
    {"arith.subui_extended",
     [](auto &x) { return x.integer(x.a.bits - x.b.bits); }},
    {"arith.subui_extended",
     [](auto &x) { return Scalar::ofInteger(x.a.bits < x.b.bits); }},
    {"arith.mului_extended", multiply},
    {"arith.mului_extended",
     [](auto &x) {
       return x.integer((UnsignedWide(x.a.bits) * x.b.bits) >> x.type.width);
     }},
    {"arith.mulsi_extended", multiply},
    {"arith.mulsi_extended",
     [](auto &x) {
       return x.integer((Wide(x.signedA()) * x.signedB()) >> x.type.width);
     }},
    {"math.absi",
     [](auto &x) { return x.integer(x.signedA() < 0 ? -x.a.bits : x.a.bits); }},
    {"math.ctlz",
     [](auto &x) {
       return x.integer(x.type.width - std::bit_width(x.a.bits));
     }},
    {"math.cttz",
     [](auto &x) {
       return x.integer(x.a.bits ? std::countr_zero(x.a.bits) : x.type.width);
     }},
    {"math.ctpop", [](auto &x) { return x.integer(std::popcount(x.a.bits)); }},
    {"math.ipowi", power},
};

} // namespace

void addIntegerOps(OpTable &table) {
  for (const SharedOp &op : kSharedOps) {
    table.addElementwise(("arith." + op.arith).str(), op.function);
    table.addElementwise(("index." + op.index).str(), op.function);
  }
  for (auto [name, function] : kOtherOps)
    table.addElementwise(name, function);
  table.add<select>();
}

} // namespace shapefuzz::interpreter
