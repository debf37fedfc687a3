#include "oracle/interpreter/symbols.h"

#include "oracle/effects.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

enum class Node : uint64_t { Input, Constant, Run, Promoted, Negated, Op };

template <typename... Parts>
Scalar termOf(Node node, Parts... parts) {
  return {.bits = llvm::stable_hash_combine({llvm::to_underlying(node),
                                             static_cast<uint64_t>(parts)...}) |
                  1,
          .state = ElementState::Symbolic};
}

bool isKnown(const Scalar &x) {
  return x.isDefined() || (x.isSymbolic() && (x.bits != 0 || x.terms > 0));
}

uint64_t hashOfOperand(const Scalar &x) {
  return x.isSymbolic() ? hashOfTerm(x) : termOf(Node::Constant, x.bits).bits;
}

/// Operands of one kind of reduction. A symbolic Scalar holds one in `bits`,
/// `terms` and `magnitude`, with the kind and the type in `lowestBit`.
struct Run {
  static Run of(const Scalar &x, int16_t key, const Scalar &identity) {
    if (!x.isSymbolic())
      return {0, 0, {x.bits}};
    if (x.terms == 0 || x.lowestBit != key)
      return {hashOfTerm(x), 1, identity};
    return {x.bits, x.terms, {std::bit_cast<uint64_t>(x.magnitude)}};
  }

  uint64_t sumOfHashes;
  uint32_t count;
  Scalar constant;
};

std::optional<CombiningKind> reductionOf(StringRef name) {
  std::optional<arith::AtomicRMWKind> kind = arith::symbolizeAtomicRMWKind(
      llvm::StringSwitch<StringRef>(name.split('.').second)
          .Case("maxsi", "maxs")
          .Case("minsi", "mins")
          .Case("maxui", "maxu")
          .Case("minui", "minu")
          .Default(name.split('.').second));
  return kind ? combiningKindOf(*kind) : std::nullopt;
}

/// Whether a flag makes some results poison.
bool makesPromises(const Instruction &instruction) {
  auto flagged =
      dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(instruction.op);
  return bitEnumContainsAny(instruction.fastMath,
                            arith::FastMathFlags::nnan |
                                arith::FastMathFlags::ninf) ||
         (flagged &&
          (flagged.hasNoSignedWrap() || flagged.hasNoUnsignedWrap()));
}

} // namespace

Scalar unknownInput(uint64_t argument, uint64_t position) {
  return termOf(Node::Input, argument, position);
}

uint64_t hashOfTerm(const Scalar &term) {
  return term.terms == 0 ? term.bits
                         : termOf(Node::Run, term.bits, term.lowestBit,
                                  std::bit_cast<uint64_t>(term.magnitude))
                               .bits;
}

bool isSameValue(const Scalar &a, const Scalar &b) {
  if (a.isSymbolic() || b.isSymbolic())
    return a.state == b.state && isKnown(a) && hashOfTerm(a) == hashOfTerm(b);
  return a.hasValue() ? b.hasValue() && a.bits == b.bits : !b.hasValue();
}

Scalar combineTerms(CombiningKind kind, const Scalar &a, const Scalar &b,
                    ElementType type) {
  if (!isKnown(a) || !isKnown(b))
    return Scalar::unknownTerm();
  Scalar identity = identityOf(kind, type);
  auto isIdentity = [&](const Scalar &x) {
    return x.isDefined() && (x.bits == identity.bits ||
                             (type.isFloat() && x.real() == identity.real()) ||
                             (type.isFloat() && std::isnan(x.real()) &&
                              std::isnan(identity.real())));
  };
  if (isIdentity(a) || isIdentity(b))
    return isIdentity(a) ? b : a;
  if (kind == CombiningKind::MUL && !type.isFloat() &&
      (a.isDefined() ? a : b).isDefined() && (a.isDefined() ? a : b).bits == 0)
    return {};
  auto key =
      static_cast<int16_t>(llvm::to_underlying(kind) << 10 |
                           llvm::to_underlying(type.kind) << 7 | type.width);
  Run left = Run::of(a, key, identity);
  Run right = Run::of(b, key, identity);
  Scalar constant = combine(kind, left.constant, right.constant, type);
  return {.bits = left.sumOfHashes + right.sumOfHashes,
          .magnitude = std::bit_cast<double>(constant.bits),
          .terms = left.count + right.count,
          .lowestBit = key,
          .state = ElementState::Symbolic};
}

Scalar promoteTerm(const Scalar &x, ElementType to) {
  return isKnown(x) ? termOf(Node::Promoted, hashOfTerm(x), to.kind, to.width)
                    : x;
}

Scalar negateTerm(const Scalar &x) {
  return isKnown(x) ? termOf(Node::Negated, hashOfTerm(x)) : x;
}

Scalar applyToTerms(const Elements &x, unsigned number) {
  Operation *op = x.at.instruction.op;
  if (isDivision(op) && x.b.isSymbolic())
    x.at.unsupported("an unknown divisor may be zero");
  if (!isKnown(x.a) || !isKnown(x.b) || !isKnown(x.c))
    return Scalar::unknownTerm();
  StringRef name = op->getName().getStringRef();
  ElementType type = x.at.result(number).type;
  if (!makesPromises(x.at.instruction)) {
    if (std::optional<CombiningKind> kind = reductionOf(name))
      return combineTerms(*kind, x.a, x.b, type);
    if (name == "math.fma" || name == "vector.fma")
      return combine(CombiningKind::ADD,
                     combine(CombiningKind::MUL, x.a, x.b, type), x.c, type);
    if (name == "arith.subf")
      return combineTerms(CombiningKind::ADD, x.a,
                          x.b.isSymbolic() ? negateTerm(x.b)
                                           : Scalar::ofFloat(-x.b.real()),
                          type);
    if (name == "arith.negf")
      return negateTerm(x.a);
    if (name == "arith.extf" || name == "arith.extsi")
      return promoteTerm(x.a, type);
  }
  return termOf(Node::Op, hash_value(name), op->hashProperties(), number,
                type.kind, type.width, hashOfOperand(x.a), hashOfOperand(x.b),
                hashOfOperand(x.c));
}

} // namespace shapefuzz::interpreter
