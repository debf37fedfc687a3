#pragma once

#include "oracle/interpreter/float_arithmetic.h"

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

} // namespace shapefuzz::interpreter
