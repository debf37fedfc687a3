#include "oracle/interpreter/combiner.h"

#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/symbols.h"

#include <cmath>

namespace shapefuzz::interpreter {
namespace {

Scalar combineFloats(CombiningKind kind, const Scalar &a, const Scalar &b,
                     ElementType type) {
  if (kind == CombiningKind::ADD)
    return addFloats(a, b, type);
  if (kind == CombiningKind::MUL)
    return multiplyFloats(a, b, type);
  bool least =
      kind == CombiningKind::MINNUMF || kind == CombiningKind::MINIMUMF;
  bool ignoresNan =
      kind == CombiningKind::MINNUMF || kind == CombiningKind::MAXNUMF;
  return extremeFloat(a, b, type, least ? Extreme::Least : Extreme::Greatest,
                      ignoresNan ? NanRule::Ignore : NanRule::Propagate);
}

uint64_t combineIntegers(CombiningKind kind, const Scalar &a, const Scalar &b,
                         unsigned width) {
  switch (kind) {
  case CombiningKind::ADD:
    return a.bits + b.bits;
  case CombiningKind::MUL:
    return a.bits * b.bits;
  case CombiningKind::MINUI:
    return std::min(a.bits, b.bits);
  case CombiningKind::MAXUI:
    return std::max(a.bits, b.bits);
  case CombiningKind::MINSI:
    return std::min(a.signedValue(width), b.signedValue(width));
  case CombiningKind::MAXSI:
    return std::max(a.signedValue(width), b.signedValue(width));
  case CombiningKind::AND:
    return a.bits & b.bits;
  case CombiningKind::OR:
    return a.bits | b.bits;
  default:
    return a.bits ^ b.bits;
  }
}

} // namespace

Scalar combine(CombiningKind kind, const Scalar &a, const Scalar &b,
               ElementType type) {
  if (worseOf(a, b).isSymbolic())
    return combineTerms(kind, a, b, type);
  return dependingOn(worseOf(a, b), [&] {
    return type.isFloat()
               ? combineFloats(kind, a, b, type)
               : Scalar::ofInteger(combineIntegers(kind, a, b, type.width),
                                   type.width);
  });
}

Scalar identityOf(CombiningKind kind, ElementType type) {
  switch (kind) {
  case CombiningKind::MUL:
    return type.isFloat() ? Scalar::ofFloat(1) : Scalar::ofInteger(1);
  case CombiningKind::MINUI:
  case CombiningKind::AND:
    return Scalar::ofInteger(-1, type.width);
  case CombiningKind::MINSI:
    return Scalar::ofInteger(llvm::maxIntN(type.width), type.width);
  case CombiningKind::MAXSI:
    return Scalar::ofInteger(llvm::minIntN(type.width), type.width);
  case CombiningKind::MINNUMF:
  case CombiningKind::MAXNUMF:
    return Scalar::ofFloat(NAN);
  case CombiningKind::MINIMUMF:
    return Scalar::ofFloat(HUGE_VAL);
  case CombiningKind::MAXIMUMF:
    return Scalar::ofFloat(-HUGE_VAL);
  default:
    return {};
  }
}

std::optional<CombiningKind> combiningKindOf(mlir::arith::AtomicRMWKind kind) {
  using enum mlir::arith::AtomicRMWKind;
  static constexpr std::pair<mlir::arith::AtomicRMWKind, CombiningKind>
      kinds[] = {{addf, CombiningKind::ADD},
                 {addi, CombiningKind::ADD},
                 {mulf, CombiningKind::MUL},
                 {muli, CombiningKind::MUL},
                 {maximumf, CombiningKind::MAXIMUMF},
                 {minimumf, CombiningKind::MINIMUMF},
                 {maxnumf, CombiningKind::MAXNUMF},
                 {minnumf, CombiningKind::MINNUMF},
                 {maxs, CombiningKind::MAXSI},
                 {mins, CombiningKind::MINSI},
                 {maxu, CombiningKind::MAXUI},
                 {minu, CombiningKind::MINUI},
                 {andi, CombiningKind::AND},
                 {ori, CombiningKind::OR},
                 {xori, CombiningKind::XOR}};
  for (auto [atomic, combining] : kinds)
    if (atomic == kind)
      return combining;
  return std::nullopt;
}

Scalar promote(const Scalar &x, ElementType from, ElementType to) {
  if (from == to)
    return x;
  if (x.isSymbolic())
    return promoteTerm(x, to);
  return dependingOn(x, [&] {
    return to.isFloat()
               ? convertFloat(x, from, to)
               : Scalar::ofInteger(x.signedValue(from.width), to.width);
  });
}

} // namespace shapefuzz::interpreter
