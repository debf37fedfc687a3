// The commonest ops on whole rows. The float ones repeat float_arithmetic.cpp,
// rounding for rounding, for ordinary values of the types narrower than f64,
// and without a branch, so that the compiler vectorizes them.

#include "core/vectorized.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/row.h"
#include "llvm/ADT/StringSwitch.h"

#include <numeric>

namespace shapefuzz::interpreter {
namespace {

/// One lane of a row's columns.
struct Lane {
  double value;
  double error = 0;
  double magnitude = 0;
  double terms = 0;
  double quantum = 1;
};

[[gnu::always_inline]] inline double errorBoundOf(const Lane &x, Chain chain,
                                                  const FloatFormat &format) {
  double roundings = x.terms - 1;
  double size = chain == Chain::Sum ? x.magnitude : std::abs(x.value);
  double rounding = (chain == Chain::Sum ? roundings : 2 * roundings) *
                    format.roundingError(size + x.error);
  rounding = roundings * format.epsilon >= 1 ? HUGE_VAL : rounding;
  return x.error + (x.quantum == 0 && roundings > 0 ? rounding : 0);
}

/// The value of the lowest set bit; infinite for zero.
[[gnu::always_inline]] inline double lowestBitValue(double size) {
  auto bits = std::bit_cast<uint64_t>(size);
  // The fraction of a power of two has no bit to clear.
  double rest = bits << 12 ? std::bit_cast<double>(bits & (bits - 1)) : 0;
  return size == 0 ? HUGE_VAL : size - rest;
}

/// A value with that error bound, as a chain of one term.
template <Chain Kind>
[[gnu::always_inline]] inline Lane asTerm(double value, double error) {
  double size = std::abs(value);
  if (Kind == Chain::Product)
    return {value, error, std::max(size + error, 1.0), 1, error > 0 ? 0. : 1.};
  double quantum = lowestBitValue(size);
  return {value, error, size, error > 0 || size != 0 ? 1. : 0.,
          error > 0 ? 0 : quantum};
}

/// How the lanes of an operand become chains of the kind that an op makes.
enum class Source { Exact, SameChain, OtherChain };

template <Chain Kind, Source From>
[[gnu::always_inline]] inline Lane asChain(const Row &row, unsigned lane,
                                           const FloatFormat &format) {
  auto value = std::bit_cast<double>(row.bits[lane]);
  if (From == Source::Exact)
    return asTerm<Kind>(value, 0);
  Lane x = {value, row.error[lane], row.magnitude[lane], row.terms[lane],
            row.quantum[lane]};
  if (From == Source::SameChain)
    return x;
  // A lane that ends no chain has no terms, and so the same bound as either.
  constexpr Chain other = Kind == Chain::Sum ? Chain::Product : Chain::Sum;
  return asTerm<Kind>(value, errorBoundOf(x, other, format));
}

[[gnu::always_inline]] inline Lane joinChains(const Lane &a, const Lane &b,
                                              double value, double error,
                                              double magnitude) {
  return {value, error, magnitude,
          std::min<double>(a.terms + b.terms, UINT32_MAX),
          std::min(a.quantum, b.quantum)};
}

[[gnu::always_inline]] inline bool isDenormal(double value,
                                              const FloatFormat &format) {
  return std::abs(value) < format.smallestNormal && value != 0;
}

// These two say whether the result is defined and ordinary.

[[gnu::always_inline]] inline bool addLanes(const Lane &a, const Lane &b,
                                            const FloatFormat &format,
                                            Lane &result) {
  double sum = a.value + b.value;
  result = joinChains(a, b, format.roundSignificand(sum), a.error + b.error,
                      a.magnitude + b.magnitude);
  double reach = result.magnitude / 2 + std::abs(sum) / 2;
  if (!(reach <= result.quantum * (2 / format.epsilon)))
    result.quantum = 0;
  return !isDenormal(sum, format) && (std::abs(sum) <= format.largest) &&
         (reach + errorBoundOf(result, Chain::Sum, format) <= format.largest);
}

[[gnu::always_inline]] inline bool multiplyLanes(const Lane &a, const Lane &b,
                                                 const FloatFormat &format,
                                                 Lane &result) {
  double product = a.value * b.value;
  result = joinChains(a, b, format.roundSignificand(product),
                      productError(a.value, a.error, b.value, b.error),
                      a.magnitude * b.magnitude);
  if (result.value != product)
    result.quantum = 0;
  bool mayLeaveRange =
      (result.terms > 2) &&
      ((result.magnitude > format.largest) ||
       ((product != 0) &&
        (std::abs(product) < format.smallestNormal * result.magnitude)));
  return !isDenormal(product, format) && !mayLeaveRange &&
         (std::abs(result.value) +
              errorBoundOf(result, Chain::Product, format) <=
          format.largest);
}

struct Operands {
  const Row &a;
  const Row &b;
  /// What `b` is multiplied by first: 1 or -1.
  double sign;
  FloatFormat format;
  unsigned lanes;
};

template <Chain Kind, Source A, Source B>
[[gnu::always_inline]] inline bool chainLanes(Operands x, Row &__restrict to) {
  // A loop that reduces these as it goes is not vectorized.
  Row::Column<uint64_t> declines;
  for (size_t lane = 0; lane < x.lanes; ++lane) {
    Lane a = asChain<Kind, A>(x.a, lane, x.format);
    Lane b = asChain<Kind, B>(x.b, lane, x.format);
    b.value *= x.sign;
    Lane result = {};
    bool isOrdinary = Kind == Chain::Sum
                          ? addLanes(a, b, x.format, result)
                          : multiplyLanes(a, b, x.format, result);
    declines[lane] = !isOrdinary;
    to.bits[lane] = std::bit_cast<uint64_t>(result.value);
    to.error[lane] = result.error;
    to.magnitude[lane] = result.magnitude;
    to.terms[lane] = result.terms;
    to.quantum[lane] = result.quantum;
  }
  to.form = Row::Form::Columns;
  to.chain = Kind;
  return std::reduce(declines.begin(), declines.begin() + x.lanes, uint64_t{0},
                     std::bit_or<>()) == 0;
}

/// Runs the loop that is made for the operands' sources, of which `Known` are
/// the first.
template <Chain Kind, Source... Known>
[[gnu::always_inline]] inline bool chainRows(const Operands &x, Row &result) {
  if constexpr (sizeof...(Known) == 2) {
    return chainLanes<Kind, Known...>(x, result);
  } else {
    const Row &next = sizeof...(Known) == 0 ? x.a : x.b;
    if (next.form == Row::Form::Exact)
      return chainRows<Kind, Known..., Source::Exact>(x, result);
    if (next.chain == Kind)
      return chainRows<Kind, Known..., Source::SameChain>(x, result);
    return chainRows<Kind, Known..., Source::OtherChain>(x, result);
  }
}

SHAPEFUZZ_VECTORIZED bool addSignedRows(const Operands &x, Row &result) {
  return chainRows<Chain::Sum>(x, result);
}

template <int Sign>
bool addRows(const Row &a, const Row &b, Row &result, ElementType type,
             unsigned lanes) {
  return addSignedRows({a, b, Sign, FloatFormat::of(type), lanes}, result);
}

SHAPEFUZZ_VECTORIZED bool multiplyRows(const Row &a, const Row &b, Row &result,
                                       ElementType type, unsigned lanes) {
  return chainRows<Chain::Product>({a, b, 1, FloatFormat::of(type), lanes},
                                   result);
}

/// To f32, which has every value of a narrower type.
bool extendRow(const Row &a, const Row &, Row &result, ElementType,
               unsigned lanes) {
  result.assign(a, lanes);
  return a.form == Row::Form::Exact;
}

template <typename Operator>
bool wrapRows(const Row &a, const Row &b, Row &result, ElementType type,
              unsigned lanes) {
  auto mask = llvm::maskTrailingOnes<uint64_t>(type.width);
  for (unsigned lane = 0; lane < lanes; ++lane)
    result.bits[lane] = Operator()(a.bits[lane], b.bits[lane]) & mask;
  result.form = Row::Form::Exact;
  return true;
}

} // namespace

RowFunction findRowFunction(const Instruction &instruction) {
  auto flags = llvm::dyn_cast<mlir::arith::ArithIntegerOverflowFlagsInterface>(
      instruction.op);
  if (instruction.results.size() != 1 ||
      instruction.results.front().type.kind == ElementType::Kind::F64 ||
      instruction.fastMath != mlir::arith::FastMathFlags::none ||
      (flags && (flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap())))
    return nullptr;
  return llvm::StringSwitch<RowFunction>(
             instruction.op->getName().getStringRef())
      .Case("arith.addf", addRows<1>)
      .Case("arith.subf", addRows<-1>)
      .Case("arith.mulf", multiplyRows)
      .Case("arith.extf", extendRow)
      .Case("arith.addi", wrapRows<std::plus<>>)
      .Case("arith.subi", wrapRows<std::minus<>>)
      .Case("arith.muli", wrapRows<std::multiplies<>>)
      .Case("arith.andi", wrapRows<std::bit_and<>>)
      .Case("arith.ori", wrapRows<std::bit_or<>>)
      .Case("arith.xori", wrapRows<std::bit_xor<>>)
      .Default(nullptr);
}

} // namespace shapefuzz::interpreter
