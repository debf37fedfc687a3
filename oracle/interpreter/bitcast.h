#pragma once

#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/shaped.h"

#include <cmath>

namespace shapefuzz::interpreter {

/// The bits of `x` read as another type of the same width. Those of a NaN or an
/// inexact float are not judged.
inline Scalar bitcast(const Scalar &x, ElementType from, ElementType to) {
  if (from == to)
    return x;
  return dependingOn(x, [&] {
    return Scalar::decode(x.encode(from), to)
        .notJudgedIf(from.isFloat() &&
                     (std::isnan(x.real()) || errorBound(x, from) > 0));
  });
}

/// Element `position` of what the bits of a tensor or vector are as elements of
/// another type, lowest bits first. `source` must have that many bits.
inline Scalar bitcastElement(const Shaped &source, int64_t position,
                             ElementType to) {
  ElementType from = source.type();
  if (from.width == to.width)
    return bitcast(source[position], from, to);
  Scalar worst;
  uint64_t bits = 0;
  for (unsigned done = 0; done < to.width;) {
    int64_t bit = position * to.width + done;
    Scalar piece = bitcast(source[bit / from.width], from,
                           {ElementType::Kind::Integer, from.width});
    worst = worseOf(worst, piece);
    bits |= piece.bits >> bit % from.width << done;
    done += from.width - bit % from.width;
  }
  return dependingOn(worst, [&] {
    return Scalar::decode(Scalar::ofInteger(bits, to.width).bits, to);
  });
}

} // namespace shapefuzz::interpreter
