#include "oracle/interpreter/row.h"

#include "oracle/interpreter/float_arithmetic.h"

namespace shapefuzz::interpreter {

static bool isOrdinary(const Scalar &x, ElementType type) {
  if (!x.isDefined() || !type.isFloat())
    return x.isDefined();
  double size = std::abs(x.real());
  return size == 0 ||
         (size >= FloatFormat::of(type).smallestNormal && size <= DBL_MAX);
}

bool isExact(const Scalar &x, ElementType type) {
  return x.chain == Chain::None && x.error == 0 && isOrdinary(x, type);
}

static double quantumOf(int16_t lowestBit) {
  if (lowestBit == Scalar::kRounds)
    return 0;
  return lowestBit == Scalar::kNoBits ? HUGE_VAL : powerOfTwo(lowestBit);
}

static int16_t lowestBitFor(double quantum) {
  if (quantum == 0)
    return Scalar::kRounds;
  return std::isinf(quantum) ? Scalar::kNoBits : lowestBitOf(quantum);
}

Scalar Row::get(unsigned lane) const {
  if (form == Form::Scalars)
    return scalars[lane];
  if (form == Form::Exact)
    return {bits[lane]};
  return {bits[lane],
          error[lane],
          magnitude[lane],
          static_cast<uint32_t>(terms[lane]),
          lowestBitFor(quantum[lane]),
          chain};
}

void Row::assign(const Row &other, unsigned lanes) {
  form = other.form;
  chain = other.chain;
  auto copy = [&](auto column) {
    std::copy_n((other.*column).begin(), lanes, (this->*column).begin());
  };
  if (form == Form::Scalars)
    return copy(&Row::scalars);
  copy(&Row::bits);
  if (form == Form::Columns)
    for (auto column :
         {&Row::error, &Row::magnitude, &Row::terms, &Row::quantum})
      copy(column);
}

bool Row::split(ElementType type, unsigned lanes) {
  bool areExact = true;
  chain = scalars[0].chain;
  for (unsigned lane = 0; lane < lanes; ++lane) {
    const Scalar &x = scalars[lane];
    if (x.chain != chain || !isOrdinary(x, type))
      return false;
    areExact &= x.chain == Chain::None && x.error == 0;
    bits[lane] = x.bits;
  }
  form = areExact ? Form::Exact : Form::Columns;
  for (unsigned lane = 0; lane < lanes && !areExact; ++lane) {
    const Scalar &x = scalars[lane];
    error[lane] = x.error;
    magnitude[lane] = x.magnitude;
    terms[lane] = x.terms;
    quantum[lane] = quantumOf(x.lowestBit);
  }
  return true;
}

} // namespace shapefuzz::interpreter
